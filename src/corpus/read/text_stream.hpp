// A file as lines of UTF-8.
#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "corpus/read/byte_source.hpp"

namespace polya {

/// The longest line, table row or document.
inline constexpr std::size_t kMaxDocumentBytes = 256 << 20;

/// Throws InputError unless ICU has a converter of this name.
void check_encoding(const std::string& encoding);

/// Unpacks and decodes a file as it is read. What is not text in `encoding` is refused.
class TextStream {
 public:
  explicit TextStream(const std::filesystem::path& file, const std::string& encoding = "");
  ~TextStream();

  const std::string& name() const { return name_; }

  /// The number, from 1, of the line that next_line gave last.
  std::size_t line_number() const { return line_number_; }

  /// The next line, valid until the next call. It has no LF, but keeps the CR of a CRLF.
  bool next_line(std::string_view& line);

  /// As next_line, for the next line that is not blank, trimmed.
  bool next_filled_line(std::string_view& line);

  /// The start of what is left to read, without reading it.
  std::string_view unread() const { return std::string_view(text_).substr(cursor_); }

  /// For text that is not read by the line: some more of it, valid until the next call. It is
  /// empty only at the end.
  std::string_view next_piece();

  /// The number of the line on which this last part of the last piece starts.
  std::size_t line_at(std::string_view rest_of_piece) const;

  /// All that is left, as one document.
  std::string rest();

  /// Throws InputError with the file's name and the current line.
  [[noreturn]] void fail(std::string_view message) const { fail_at(line_number_, message); }
  [[noreturn]] void fail_at(std::size_t line, std::string_view message) const;

 private:
  class Decoder;

  bool read_block();
  [[noreturn]] void fail_at_end(std::string_view message) const;

  std::string name_;
  std::unique_ptr<Decoder> decoder_;
  std::unique_ptr<ByteSource> bytes_;
  std::string block_;
  std::string text_;
  std::size_t cursor_ = 0;
  std::size_t line_number_ = 0;
  char line_end_ = '\n';
  bool started_ = false;
  bool ended_ = false;
};

}  // namespace polya
