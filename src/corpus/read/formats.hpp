// The formats that Polya reads, and how a file's name tells them apart.
#pragma once

#include <filesystem>
#include <string_view>

#include "corpus/read/readers.hpp"

namespace polya {

struct Format {
  std::string_view name;
  InputKind kind;
  Reader (*open)(const Source&);
  std::string_view endings;  ///< Separated by spaces.

  /// Whether a document is a line or a file, as --per says.
  bool is_plain() const { return open == read_lines; }
  bool is_table() const { return open == read_csv || open == read_tsv || open == read_json; }
};

/// Throws InputError if there is no such format.
const Format& format_called(std::string_view name);

/// The format that a file's name shows; text if it shows none.
const Format& format_of(const std::filesystem::path& file);

}  // namespace polya
