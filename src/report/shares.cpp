#include "polya/shares.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "polya/error.hpp"
#include "report/columns.hpp"
#include "report/selection.hpp"
#include "report/share_tally.hpp"
#include "report/table_writer.hpp"

namespace polya {
namespace {

// In the order of their enums.
constexpr std::array<std::string_view, 6> kPeriods{"value",   "day",  "month",
                                                   "quarter", "year", "decade"};
constexpr std::array<std::string_view, 4> kDateOrders{"", "dmy", "mdy", "ymd"};

constexpr double kNone = std::numeric_limits<double>::quiet_NaN();

}  // namespace

Period parse_period(std::string_view name) {
  const auto* const found = std::ranges::find(kPeriods, name);
  if (found != kPeriods.end()) return static_cast<Period>(found - kPeriods.begin());
  throw InputError(
      fmt::format("a period is day, month, quarter, year, decade or value, not '{}'", name));
}

std::string_view to_string(Period period) { return kPeriods.at(static_cast<std::size_t>(period)); }

DateOrder parse_date_order(std::string_view name) {
  const auto* const found = std::ranges::find(kDateOrders, name);
  if (found != kDateOrders.end()) return static_cast<DateOrder>(found - kDateOrders.begin());
  throw InputError(fmt::format("a date order is dmy, mdy or ymd, not '{}'", name));
}

double GroupShares::lower(std::size_t topic) const {
  return margin.empty() ? kNone : std::max(0.0, mean[topic] - margin[topic]);
}

double GroupShares::upper(std::size_t topic) const {
  return margin.empty() ? kNone : std::min(1.0, mean[topic] + margin[topic]);
}

Shares shares_by(const Model& model, const Corpus& corpus, const ShareOptions& options) {
  const MetadataColumn column(corpus.table, find_column(corpus.table, options.by),
                              options.date_order);
  if (!options.period && !column.doubt().empty()) throw InputError(column.doubt());
  ShareTally tally(column.group(options.period.value_or(column.usual_period())), model.topics());
  for_each_source(Inferencer(model), corpus, options.threads,
                  [&](std::size_t row, const Mixture& mixture) {
                    tally.add(corpus.table.source(row), mixture);
                  });
  return std::move(tally).finish();
}

void write_shares(std::ostream& out, const Model& model, const Shares& shares,
                  const ExportOptions& options) {
  const bool named = !model.topic_names.empty();
  std::vector<std::string> header{"topic", "n", "mean", "lower", "upper", "covers"};
  if (named) header.insert(header.begin() + 1, "name");
  add_metadata_columns(header, std::span(&shares.column, 1));
  std::rotate(header.begin(), header.end() - 1, header.end());

  TableWriter table(out, header, options.table);
  for (const GroupShares& group : shares.groups) {
    const auto write_row = [&](std::size_t topic) {
      table.text(group.label).integer(topic);
      if (named) table.text(model.topic_names[topic]);
      table.integer(group.documents).number(group.mean[topic]);
      table.number(group.lower(topic)).number(group.upper(topic));
      table.text(group.margin.empty() ? "no interval for one document" : kIntervalCovers);
    };
    if (options.top == 0) {
      for (std::size_t topic = 0; topic < model.topics(); ++topic) write_row(topic);
    }
    for (const Scored& topic : largest(group.mean, options.top)) write_row(topic.item);
  }
  table.finish();
}

}  // namespace polya
