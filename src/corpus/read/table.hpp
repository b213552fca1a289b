// What CSV and JSON share: rows of named cells, of which some are text and one may be an id.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "corpus/read/readers.hpp"

namespace polya {

struct Cell {
  enum class Shape { kPlain, kList, kObject };

  std::string name;
  std::string value;  ///< Empty where it is missing. Lists and objects are written as JSON.
  Shape shape = Shape::kPlain;
  std::string listed;  ///< The strings of a list, separated by spaces.
};

using Row = std::vector<Cell>;

/// Fills an empty row with the next one; false at the end.
using RowReader = std::function<bool(Row&)>;

/// Finds the text and id columns, and makes each row a record.
Reader read_table(const Source& source, RowReader rows);

}  // namespace polya
