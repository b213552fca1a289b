// Sorting the sources of a corpus into groups by one metadata column.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "polya/document_table.hpp"
#include "polya/shares.hpp"
#include "report/dates.hpp"

namespace polya {

struct Grouping {
  Shares shares;  ///< Its groups have labels and times, but no figures yet.
  std::vector<std::uint32_t> group_of_source;
};

/// The first column that describes sources, not passages.
inline std::size_t first_source_column(const DocumentTable& table) {
  return table.has_passages() ? 1 : 0;
}

/// By its exact name, or else ignoring case. Throws InputError with the names that there are.
std::size_t find_column(const DocumentTable& table, std::string_view name);

class MetadataColumn {
 public:
  MetadataColumn(const DocumentTable& table, std::size_t column, DateOrder order);

  std::size_t sources() const { return value_of_source_.size(); }
  std::size_t distinct_values() const { return values_.size(); }

  /// Why its dates cannot be read in full, and the remedy; empty if nothing is in doubt.
  const std::string& doubt() const { return doubt_; }

  /// Whether nearly all its values are dates, or at least have years that are not in doubt.
  bool has_dates() const { return !dates_.empty(); }

  /// kValue without dates. Otherwise days, months or years: the finest that the dates have and
  /// that cuts their span in few enough parts.
  Period usual_period() const;

  /// Throws InputError if the dates that `period` needs are missing or in doubt.
  Grouping group(Period period) const;

 private:
  using Dates = std::vector<std::optional<Date>>;

  Dates parse_all(DateOrder order) const;
  bool covers_column(const Dates& dates) const;
  void read_dates_of_unknown_order();
  std::vector<std::string> notes(const std::vector<GroupShares>& groups, Period period) const;

  std::string name_;
  std::vector<std::string> values_;  ///< Distinct, without the spaces around them.
  std::vector<std::uint32_t> value_of_source_;
  Dates dates_;  ///< One a value, or none.
  std::string doubt_;
};

}  // namespace polya
