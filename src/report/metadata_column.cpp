#include "report/metadata_column.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tsl/robin_map.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <map>
#include <tuple>
#include <utility>

#include "corpus/unicode.hpp"
#include "polya/error.hpp"
#include "support/parse_number.hpp"

namespace polya {
namespace {

constexpr double kShareOfDates = 0.8;  // The rest may say "unknown", "n.d." and the like.
constexpr double kMostPeriods = 120;
constexpr double kLast = std::numeric_limits<double>::infinity();

/// Numbers sort by value, and before words.
double number_in(std::string_view text) {
  const double value = parse_number<double>(text).value_or(kLast);
  return std::isfinite(value) ? value : kLast;
}

}  // namespace

std::size_t find_column(const DocumentTable& table, std::string_view name) {
  const auto names = std::span(table.columns()).subspan(first_source_column(table));
  auto found = std::ranges::find(names, name);
  if (found == names.end()) found = std::ranges::find(names, fold(name), fold);
  if (found != names.end()) return first_source_column(table) + (found - names.begin());
  if (names.empty()) {
    throw InputError(
        "the documents have no metadata; train on CSV or JSON Lines that has further columns");
  }
  throw InputError(
      fmt::format("there is no column '{}'; the documents have: {}", name, fmt::join(names, ", ")));
}

MetadataColumn::MetadataColumn(const DocumentTable& table, std::size_t column, DateOrder order)
    : name_(table.columns()[column]) {
  tsl::robin_map<std::string_view, std::uint32_t> numbers;
  for (std::size_t document = 0; document < table.size(); ++document) {
    if (table.passage(document) > 1) continue;
    const std::string_view value = trim(table.value(document, column));
    const auto [entry, added] = numbers.try_emplace(value, values_.size());
    if (added) values_.emplace_back(value);
    value_of_source_.push_back(entry->second);
  }
  dates_ = parse_all(order);
  if (order == DateOrder::kUnknown) {
    read_dates_of_unknown_order();
  } else if (!covers_column(dates_) &&
             MetadataColumn(table, column, DateOrder::kUnknown).has_dates()) {
    doubt_ = fmt::format("many dates of column '{}' do not exist in that order; check --date-order",
                         name_);
  }
  if (!covers_column(dates_)) dates_.clear();
}

MetadataColumn::Dates MetadataColumn::parse_all(DateOrder order) const {
  Dates dates;
  dates.reserve(values_.size());
  for (const std::string& value : values_) dates.push_back(parse_date(value, order));
  return dates;
}

bool MetadataColumn::covers_column(const Dates& dates) const {
  double dated = 0;
  double given = 0;
  for (const std::uint32_t value : value_of_source_) {
    dated += dates[value] ? 1 : 0;
    given += values_[value].empty() ? 0 : 1;
  }
  return dated > 0 && dated >= kShareOfDates * given;
}

/// An order stands if it reads every value that any order reads. The dates are known as far as the
/// orders that stand agree on them.
void MetadataColumn::read_dates_of_unknown_order() {
  const std::array readings{parse_all(DateOrder::kDayMonthYear),
                            parse_all(DateOrder::kMonthDayYear),
                            parse_all(DateOrder::kYearMonthDay)};
  Dates any = dates_;
  for (const Dates& reading : readings) {
    for (std::size_t v = 0; v < any.size(); ++v) any[v] = any[v] ? any[v] : reading[v];
  }
  if (!covers_column(any)) return;

  const auto dated = [](const Dates& dates) {
    return std::ranges::count_if(dates, [](const auto& date) { return date.has_value(); });
  };
  std::vector<const Dates*> standing;
  for (const Dates& reading : readings) {
    if (dated(reading) == dated(any)) standing.push_back(&reading);
  }
  const bool mixed = standing.empty();
  if (mixed) standing = {&readings[0], &readings[1], &readings[2]};

  dates_ = mixed ? any : *standing.front();
  bool years_agree = true;
  for (std::size_t v = 0; v < dates_.size(); ++v) {
    for (const Dates* reading : standing) {
      const std::optional<Date>& ours = dates_[v];
      const std::optional<Date>& theirs = (*reading)[v];
      if (!ours || !theirs || ours == theirs) continue;
      years_agree = years_agree && ours->year == theirs->year;
      if (!doubt_.empty()) continue;
      doubt_ = fmt::format(
          "in column '{}', '{}' could be {} or {}; say which with --date-order dmy, mdy or ymd",
          name_, values_[v], iso_date(*ours), iso_date(*theirs));
    }
  }
  if (!years_agree) std::ranges::fill(dates_, std::nullopt);
}

Period MetadataColumn::usual_period() const {
  if (!has_dates()) return Period::kValue;
  for (const auto& [period, in_a_year] : {std::pair(Period::kDay, 365), {Period::kMonth, 12}}) {
    double first = kLast;
    double last = -kLast;
    for (const std::optional<Date>& date : dates_) {
      if (!date) continue;
      const std::optional<DatePeriod> part = period_of(*date, period);
      first = part ? std::min(first, part->start) : -kLast;
      last = part ? std::max(last, part->start) : kLast;
    }
    if (doubt_.empty() && (last - first) * in_a_year <= kMostPeriods) return period;
  }
  return Period::kYear;
}

Grouping MetadataColumn::group(Period period) const {
  if (period != Period::kValue) {
    if (!doubt_.empty() && (period < Period::kYear || !has_dates())) throw InputError(doubt_);
    if (!has_dates()) {
      throw InputError(fmt::format("column '{}' does not hold dates; leave out --period", name_));
    }
  }
  // Periods by time, then other values by number and spelling, then the missing ones.
  using Key = std::tuple<double, bool, double, std::string>;
  std::map<Key, std::uint32_t> numbers;
  std::vector<const std::uint32_t*> group_of_value;
  for (std::size_t v = 0; v < values_.size(); ++v) {
    const std::optional<Date> date = has_dates() ? dates_[v] : std::nullopt;
    const std::optional<DatePeriod> part = date ? period_of(*date, period) : std::nullopt;
    const Key key = part ? Key(part->start, false, 0, part->label)
                         : Key(kLast, values_[v].empty(), number_in(values_[v]), values_[v]);
    group_of_value.push_back(&numbers[key]);
  }

  Grouping grouping{.shares = {.column = name_, .period = period}};
  std::vector<GroupShares>& groups = grouping.shares.groups;
  for (auto& [key, number] : numbers) {
    number = static_cast<std::uint32_t>(groups.size());
    GroupShares& group = groups.emplace_back(GroupShares{.label = std::get<std::string>(key)});
    if (std::get<0>(key) != kLast) group.time = std::get<0>(key);
  }
  for (const std::uint32_t value : value_of_source_) {
    grouping.group_of_source.push_back(*group_of_value[value]);
  }
  grouping.shares.notes = notes(groups, period);
  return grouping;
}

std::vector<std::string> MetadataColumn::notes(const std::vector<GroupShares>& groups,
                                               Period period) const {
  std::map<std::string, std::string_view> spellings;
  for (const GroupShares& group : groups) {
    if (period != Period::kValue && !group.time && !group.label.empty()) {
      return {fmt::format("in column '{}', values such as '{}' give no {} and are kept apart",
                          name_, group.label, to_string(period))};
    }
    const auto [other, added] = spellings.emplace(fold(group.label), group.label);
    if (!added) {
      return {fmt::format("in column '{}', '{}' and '{}' differ only in case but are two groups",
                          name_, other->second, group.label)};
    }
  }
  return {};
}

}  // namespace polya
