// Streaming rows as CSV, TSV or JSON.
#pragma once

#include <concepts>
#include <cstddef>
#include <iosfwd>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "polya/table_format.hpp"

namespace polya {

/// `text` as a JSON string, with its quotes. Bytes that are not UTF-8 become U+FFFD.
std::string json_string(std::string_view text);

/// Indented for people to read, likewise.
std::string json_text(const nlohmann::ordered_json& json);

/// Takes cells in reading order; a row ends after its last column.
class TableWriter {
 public:
  TableWriter(std::ostream& out, const std::vector<std::string>& columns, TableOptions options);

  TableWriter& text(std::string_view value);

  /// With every digit needed to read it back. One that is not finite is an empty cell, or null.
  TableWriter& number(double value);
  TableWriter& numbers(std::span<const double> values);
  TableWriter& integer(std::integral auto value) { return cell(std::to_string(value)); }

  /// Writes what is left. Throws FileError if the stream has failed.
  void finish();

 private:
  TableWriter& cell(std::string_view encoded);
  void flush();

  std::ostream& out_;
  TableOptions options_;
  std::vector<std::string> prefixes_;  ///< What comes before each column's cell.
  std::size_t column_ = 0;
  bool has_rows_ = false;
  std::string buffer_;
};

}  // namespace polya
