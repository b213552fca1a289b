#include "corpus/read/text_stream.hpp"

#include <fmt/core.h>
#include <unicode/ucnv.h>

#include <algorithm>
#include <array>
#include <utility>

#include "corpus/unicode.hpp"
#include "polya/error.hpp"

namespace polya {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kBlockBytes = 64 << 10;
constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

struct Signature {
  std::size_t offset;
  std::string_view bytes;
  std::string_view message;
};

constexpr std::array kNotText{
    Signature{0, "%PDF-", "this is a PDF; extract its text first, for example with pdftotext"},
    Signature{0, "PK\x03\x04",
              "this is an Excel workbook, a Word file or a zip archive; save a workbook as CSV "
              "UTF-8, save a Word file as plain text, or unzip an archive and give its folder"},
    Signature{0, "\xD0\xCF\x11\xE0",
              "this is an Excel workbook or a Word file; save it as CSV UTF-8 or as plain text"},
    Signature{0, "{\\rtf", "this is a rich text file; save it as plain text"},
    Signature{0, "PAR1\x15", "this is a Parquet file; save it as CSV or JSON Lines"},
    Signature{257, "ustar\0"sv, "this is a tar archive; unpack it and give its folder"},
    Signature{257, "ustar  \0"sv, "this is a tar archive; unpack it and give its folder"},
};

icu::LocalUConverterPointer open_converter(const std::string& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  icu::LocalUConverterPointer converter(ucnv_open(encoding.c_str(), &status));
  ucnv_setToUCallBack(converter.getAlias(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr,
                      &status);
  if (U_FAILURE(status)) {
    throw InputError(fmt::format(
        "unknown encoding '{}'; try utf-8, utf-16, windows-1252, latin1, gb18030 or shift_jis",
        encoding));
  }
  return converter;
}

/// As older Mac programs save text. A cell of a table may hold a line feed all the same.
bool lines_end_in_returns(std::string_view start) {
  const std::size_t first = start.find_first_of("\r\n");
  return first != std::string::npos && first + 1 < start.size() && start[first] == '\r' &&
         start.find("\r\n") == std::string::npos &&
         std::ranges::count(start, '\r') > std::ranges::count(start, '\n');
}

}  // namespace

void check_encoding(const std::string& encoding) {
  if (!encoding.empty()) open_converter(encoding);
}

class TextStream::Decoder {
 public:
  explicit Decoder(const std::string& encoding)
      : name_(encoding.empty() ? "UTF-8" : encoding), from_(open_converter(name_)) {}

  const std::string& name() const { return name_; }

  /// Appends the text of `bytes`, up to the first that do not decode; false if there are any.
  bool decode(std::string_view bytes, bool last, std::string& text) {
    const char* source = bytes.data();
    UErrorCode status = U_BUFFER_OVERFLOW_ERROR;
    while (status == U_BUFFER_OVERFLOW_ERROR) {
      status = U_ZERO_ERROR;
      const std::size_t size = text.size();
      text.resize(size + bytes.size() + U8_MAX_LENGTH);
      char* target = text.data() + size;
      ucnv_convertEx(to_.getAlias(), from_.getAlias(), &target, text.data() + text.size(), &source,
                     bytes.data() + bytes.size(), pivot_.data(), &pivot_source_, &pivot_target_,
                     pivot_.data() + pivot_.size(), /*reset=*/0, /*flush=*/last ? 1 : 0, &status);
      text.resize(target - text.data());
    }
    return U_SUCCESS(status);
  }

 private:
  std::string name_;
  icu::LocalUConverterPointer from_;
  icu::LocalUConverterPointer to_ = open_converter("UTF-8");
  std::array<UChar, 1024> pivot_{};
  UChar* pivot_source_ = pivot_.data();
  UChar* pivot_target_ = pivot_.data();
};

TextStream::TextStream(const std::filesystem::path& file, const std::string& encoding)
    : name_(file == "-" ? "standard input" : file.string()),
      decoder_(std::make_unique<Decoder>(encoding)),
      block_(kBlockBytes, '\0') {
  try {
    bytes_ = open_bytes(file);
  } catch (const DamagedStream& damage) {
    fail_at_end(damage.what());
  }
  read_block();
  if (text_.starts_with(kByteOrderMark)) cursor_ = kByteOrderMark.size();
  if (lines_end_in_returns(text_)) line_end_ = '\r';
}

TextStream::~TextStream() = default;

bool TextStream::read_block() {
  if (ended_) return false;
  text_.erase(0, std::exchange(cursor_, 0));
  std::string_view bytes;
  try {
    bytes = {block_.data(), bytes_->read(block_.data(), block_.size())};
  } catch (const DamagedStream& damage) {
    fail_at_end(damage.what());
  }
  ended_ = bytes.size() < block_.size();
  if (!std::exchange(started_, true)) {
    for (const auto& [offset, magic, message] : kNotText) {
      if (bytes.size() > offset && bytes.substr(offset).starts_with(magic)) fail_at_end(message);
    }
  }
  const std::size_t size = text_.size();
  const bool decoded = decoder_->decode(bytes, ended_, text_);
  const std::size_t zero = text_.find('\0', size);
  if (zero == std::string::npos && decoded) return true;
  text_.resize(std::min(zero, text_.size()));
  if (bytes.find('\0') != std::string::npos) {
    fail_at_end(fmt::format(
        "this has zero bytes, so it is not {} text; remove them, or name its encoding, such as "
        "--encoding utf-16",
        decoder_->name()));
  }
  fail_at_end(fmt::format("this is not {} text; name its encoding, such as --encoding windows-1252",
                          decoder_->name()));
}

bool TextStream::next_line(std::string_view& line) {
  std::size_t length = unread().find(line_end_);
  while (length == std::string::npos) {
    const std::size_t searched = unread().size();
    if (searched > kMaxDocumentBytes) {
      fail_at_end(fmt::format("a line can be at most {} MB; split it", kMaxDocumentBytes >> 20));
    }
    if (!read_block()) break;
    length = unread().find(line_end_, searched);
  }
  if (unread().empty()) return false;
  line = unread().substr(0, length);
  cursor_ = std::min(text_.size(), cursor_ + line.size() + 1);
  ++line_number_;
  // Files that were joined end to end have a mark where each began.
  if (line.starts_with(kByteOrderMark)) line.remove_prefix(kByteOrderMark.size());
  return true;
}

bool TextStream::next_filled_line(std::string_view& line) {
  while (next_line(line)) {
    line = trim(line);
    if (!line.empty()) return true;
  }
  return false;
}

std::string_view TextStream::next_piece() {
  while (unread().empty() && read_block()) {
  }
  const std::string_view piece = unread();
  cursor_ = text_.size();
  line_number_ += std::ranges::count(piece, line_end_);
  return piece;
}

std::size_t TextStream::line_at(std::string_view rest_of_piece) const {
  return line_number_ + 1 - std::ranges::count(rest_of_piece, line_end_);
}

std::string TextStream::rest() {
  while (read_block()) {
    if (text_.size() <= kMaxDocumentBytes) continue;
    fail_at_end(fmt::format("a document can be at most {} MB; split the file, or pass --per line",
                            kMaxDocumentBytes >> 20));
  }
  text_.erase(0, std::exchange(cursor_, 0));
  return std::exchange(text_, {});
}

void TextStream::fail_at(std::size_t line, std::string_view message) const {
  throw InputError(fmt::format("{}, line {}: {}", name_, line, message));
}

void TextStream::fail_at_end(std::string_view message) const {
  fail_at(line_number_ + 1 + std::ranges::count(unread(), line_end_), message);
}

}  // namespace polya
