#include "cli/dirichlet_input.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "corpus/read/csv_records.hpp"
#include "corpus/unicode.hpp"
#include "polya/error.hpp"
#include "support/parse_number.hpp"

namespace polya::cli {
namespace {

using Cells = std::vector<std::string>;

// Without the empty cells at the end of the line.
Cells split(std::string_view line) {
  constexpr std::string_view kDelimiters = "\t;,";
  const auto* const delimiter = std::ranges::find_first_of(kDelimiters, line);
  const bool spaced = delimiter == kDelimiters.end();
  CsvRecord record;
  CsvRecords records({{std::string(line), 1}}, nullptr, spaced ? ' ' : *delimiter);
  if (const std::string fault = CsvRecords::fault(records.next(record)); !fault.empty()) {
    throw InputError(fmt::format("in '{}': {}", opening(line, 40), fault));
  }
  record.cells.resize(record.reach());
  if (spaced) std::erase(record.cells, "");
  return record.cells;
}

std::optional<double> number_in(std::string_view cell) { return parse_number<double>(trim(cell)); }

// A data frame's header has an empty first cell, and may number its columns.
bool is_heading(const Cells& cells) {
  if (number_in(cells[0])) return false;
  const auto is_number = [](const std::string& cell) { return number_in(cell).has_value(); };
  return cells[0].empty() || cells.size() < 3 ||
         !std::all_of(cells.begin() + 1, cells.end(), is_number);
}

double count_in(const std::string& cell, const TextStream& stream) {
  const double count = number_in(cell).value_or(-1);
  if (!(count >= 0 && std::isfinite(count)) || count != std::floor(count)) {
    stream.fail(
        fmt::format("'{}' is not a count; each cell needs a whole number of 0 or more", cell));
  }
  return count;
}

}  // namespace

Eigen::VectorXd parse_numbers(std::string_view list, std::string_view option) {
  std::vector<double> values;
  for (const std::string& cell : split(list)) {
    const std::optional<double> value = number_in(cell);
    if (!value) {
      throw InputError(fmt::format("{} takes numbers such as 2,3,5, but got '{}'", option, list));
    }
    values.push_back(*value);
  }
  return Eigen::VectorXd::Map(values.data(), std::ssize(values));
}

Eigen::MatrixXd read_count_rows(const std::filesystem::path& file) {
  TextStream stream(file);
  std::vector<double> counts;
  Eigen::Index columns = 0;
  bool labelled = false;
  for (std::string_view line; stream.next_line(line);) {
    const Cells cells = split(line);
    if (cells.empty()) continue;
    if (counts.empty() && is_heading(cells)) {
      labelled = cells[0].empty() || fold(trim(cells[0])) == "id";
      continue;
    }
    if (counts.empty()) labelled = labelled || !number_in(cells[0]);
    const Eigen::Index width = std::ssize(cells) - (labelled ? 1 : 0);
    if (counts.empty()) columns = width;
    if (width != columns) {
      stream.fail(fmt::format("this row has {} counts but the first has {}; write 0 for none",
                              width, columns));
    }
    for (auto cell = cells.end() - width; cell != cells.end(); ++cell) {
      counts.push_back(count_in(*cell, stream));
    }
  }
  if (columns < 2) {
    throw InputError(
        fmt::format("{} has no rows of two or more counts, such as 4,0,1", stream.name()));
  }
  return Eigen::MatrixXd::Map(counts.data(), columns, std::ssize(counts) / columns).transpose();
}

}  // namespace polya::cli
