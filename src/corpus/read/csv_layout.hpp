// Finding the separator and the header of a table.
#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <vector>

#include "corpus/read/csv_records.hpp"

namespace polya {

struct CsvLayout {
  char delimiter = ',';
  std::size_t header_line = 0;
  std::size_t titles = 0;  ///< The records above the header that are not empty.
  bool has_index = false;  ///< Whether the first column has no name and only numbers the rows.
};

/// Tries each of `delimiters` on the first `lines` of a file; the earlier wins a tie. A row that
/// holds one of the folded `names` is known to be the header.
CsvLayout find_layout(const std::deque<NumberedLine>& lines, std::string_view delimiters,
                      const std::vector<std::string>& names);

}  // namespace polya
