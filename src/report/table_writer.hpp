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
#include "support/workers.hpp"

namespace polya {

/// `text` as a JSON string, with its quotes. Bytes that are not UTF-8 become U+FFFD.
std::string json_string(std::string_view text);

/// Indented for people to read, likewise.
std::string json_text(const nlohmann::ordered_json& json);

/// Takes cells in reading order; a row ends after its last column.
class TableWriter {
 public:
  /// Spelling numbers is most of the work, which `threads` share; 0 means every usable core.
  TableWriter(std::ostream& out, const std::vector<std::string>& columns, TableOptions options,
              int threads = 1);

  TableWriter& text(std::string_view value);

  /// With every digit needed to read it back. One that is not finite is an empty cell, or null.
  TableWriter& number(double value);
  /// Some or all of one row.
  TableWriter& numbers(std::span<const double> values);
  TableWriter& integer(std::integral auto value) { return cell(std::to_string(value)); }

  /// Writes what is left. Throws FileError if the stream has failed.
  void finish();

 private:
  /// Numbers that wait to be spelled, and go before buffer_[place].
  struct Run {
    std::size_t place = 0;
    std::size_t column = 0;
    std::size_t begin = 0;  ///< In waiting_.
    std::size_t size = 0;
  };

  TableWriter& cell(std::string_view encoded);
  std::string_view spell(double value, std::span<char, 32> digits) const;
  std::string spell_runs(std::size_t first, std::size_t last) const;
  void flush();

  std::ostream& out_;
  TableOptions options_;
  std::vector<std::string> prefixes_;  ///< What comes before each column's cell.
  std::size_t column_ = 0;
  bool has_rows_ = false;
  std::string buffer_;
  std::vector<double> waiting_;
  std::vector<Run> runs_;
  Workers workers_;
};

}  // namespace polya
