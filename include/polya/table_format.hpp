// How tables are written.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

namespace polya {

/// JSON is an array with one object a row.
enum class TableFormat : std::uint8_t { kCsv, kTsv, kJson };

/// The format called "csv", "tsv" or "json". Throws InputError for any other name.
TableFormat parse_table_format(std::string_view name);

/// The format that a file's name suggests; CSV if it suggests none.
TableFormat table_format_of(const std::filesystem::path& file);

struct TableOptions {
  TableFormat format = TableFormat::kCsv;
  /// Write text exactly. Otherwise CSV and TSV put ' before what a spreadsheet would run.
  bool raw = false;
  bool for_terminal = false;  ///< Take control characters out of text.
};

}  // namespace polya
