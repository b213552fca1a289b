// Which metadata the page charts.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "report/html/page_data.hpp"
#include "report/terminal.hpp"

namespace polya::page {
namespace {

constexpr std::size_t kMostColumns = 30;
constexpr std::size_t kMostGroups = 300;
constexpr std::size_t kMostCells = 500'000;  // Groups times topics, over all charts.
constexpr std::size_t kFewestInAPeriod = 3;
constexpr double kShareUnit = 1e-5;
constexpr int kLongestLabel = 80;

std::size_t count_periods(const Grouping& grouping) {
  return std::ranges::count_if(grouping.shares.groups,
                               [](const GroupShares& group) { return group.time.has_value(); });
}

/// The usual period and the next coarser one. The coarser leads where the finer is too thin to
/// have intervals.
std::vector<Grouping> time_groupings(const MetadataColumn& column) {
  const Period usual = column.usual_period();
  const Period coarser = usual == Period::kDay     ? Period::kMonth
                         : usual == Period::kMonth ? Period::kYear
                                                   : Period::kDecade;
  std::vector<Grouping> groupings{column.group(usual), column.group(coarser)};
  if (count_periods(groupings[1]) < 3) {
    groupings.pop_back();
  } else if (column.sources() < kFewestInAPeriod * count_periods(groupings[0])) {
    std::swap(groupings[0], groupings[1]);
  }
  if (count_periods(groupings[0]) < 2) groupings.clear();
  return groupings;
}

/// A column of names or free text makes no groups worth a chart, unless the user asks for it.
std::vector<Grouping> groupings_of(const MetadataColumn& column, bool asked_for) {
  if (column.has_dates()) return time_groupings(column);
  const std::size_t most = asked_for ? kMostCells : std::min(kMostGroups, column.sources() / 2);
  if (column.distinct_values() < 2 || column.distinct_values() > most) return {};
  return {column.group(Period::kValue)};
}

std::vector<std::size_t> candidate_columns(const DocumentTable& table,
                                           const ReportOptions& options) {
  std::vector<std::size_t> columns;
  for (const std::string& name : options.by) columns.push_back(find_column(table, name));
  for (std::size_t c = first_source_column(table); options.by.empty() && c < table.columns().size();
       ++c) {
    if (columns.size() < kMostColumns) columns.push_back(c);
  }
  return columns;
}

Json in_units(const std::vector<double>& shares) {
  Json units = Json::array();
  for (const double share : shares) units.push_back(std::lround(share / kShareUnit));
  return units;
}

}  // namespace

Trends choose_trends(const DocumentTable& table, std::size_t topics, const ReportOptions& options) {
  Trends trends;
  std::size_t room = kMostCells;
  for (const std::size_t c : candidate_columns(table, options)) {
    const MetadataColumn column(table, c, options.date_order);
    if (!column.doubt().empty()) trends.warnings.push_back(column.doubt());
    std::vector<Grouping> groupings;
    if (column.doubt().empty() || column.has_dates()) {
      groupings = groupings_of(column, !options.by.empty());
    }
    bool charted = false;
    for (Grouping& grouping : groupings) {
      const std::size_t cells = grouping.shares.groups.size() * topics;
      if (cells > room) continue;
      room -= cells;
      const std::vector<std::string>& notes = grouping.shares.notes;
      if (!charted) trends.warnings.insert(trends.warnings.end(), notes.begin(), notes.end());
      trends.tallies.emplace_back(std::move(grouping), topics);
      charted = true;
    }
    if (charted) continue;
    trends.left_out.push_back(printable(table.columns()[c]));
    if (options.by.empty()) continue;
    trends.warnings.push_back(
        fmt::format("column '{}' has too few or too many values to chart", table.columns()[c]));
  }
  return trends;
}

Json to_json(const Shares& shares) {
  Json groups = Json::array();
  for (const GroupShares& group : shares.groups) {
    groups.push_back({{"label", shortened(printable(group.label), kLongestLabel)},
                      {"time", group.time ? Json(*group.time) : Json()},
                      {"documents", group.documents},
                      {"mean", in_units(group.mean)},
                      {"margin", in_units(group.margin)}});
  }
  return {{"column", printable(shares.column)},
          {"period", to_string(shares.period)},
          {"unit", kShareUnit},
          {"groups", std::move(groups)}};
}

}  // namespace polya::page
