// Topic shares over time and by group, from the metadata of a corpus.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "polya/corpus.hpp"
#include "polya/export.hpp"
#include "polya/model.hpp"

namespace polya {

/// How dates are grouped. kValue makes a group of each distinct value, whether a date or not.
enum class Period : std::uint8_t { kValue, kDay, kMonth, kQuarter, kYear, kDecade };

/// From "value", "day", "month", "quarter", "year" or "decade"; anything else throws InputError.
Period parse_period(std::string_view name);
std::string_view to_string(Period period);

/// How to read a date such as 03/04/2021. With kUnknown, the other dates of the column must tell.
enum class DateOrder : std::uint8_t { kUnknown, kDayMonthYear, kMonthDayYear, kYearMonthDay };

/// From "dmy", "mdy" or "ymd", or "" for unknown; anything else throws InputError.
DateOrder parse_date_order(std::string_view name);

struct ShareOptions {
  std::string by;                ///< The name of a metadata column.
  std::optional<Period> period;  ///< By default, one that suits the column.
  DateOrder date_order = DateOrder::kUnknown;
  int threads = 0;  ///< 0 means every usable core. The result does not depend on it.
};

/// What the intervals of a group do and do not allow for.
inline constexpr std::string_view kIntervalCovers =
    "95% t interval of the mean across documents with the model held fixed";

/// The documents with one value of a column. The passages of a source count as one document, every
/// document has the same weight, and those without tokens are left out.
struct GroupShares {
  std::string label;           ///< Empty for the documents that have no value.
  std::optional<double> time;  ///< When the period starts, in years; nothing if it is no date.
  std::size_t documents = 0;
  std::vector<double> mean;    ///< One share a topic.
  std::vector<double> margin;  ///< Half the width of each interval; empty for a lone document.

  /// The ends of the interval, kept within [0, 1]; NaN where there is none.
  double lower(std::size_t topic) const;
  double upper(std::size_t topic) const;
};

struct Shares {
  std::string column;
  Period period = Period::kValue;
  std::vector<GroupShares> groups;  ///< In order of time, number or spelling.
  std::vector<std::string> notes;   ///< What the user should know of the column's values.
};

/// Throws InputError if there is no such column, or if its days and months cannot be told apart.
Shares shares_by(const Model& model, const Corpus& corpus, const ShareOptions& options);

/// COLUMN,topic,n,mean,lower,upper,covers, with a name after the topic if the model has names.
void write_shares(std::ostream& out, const Model& model, const Shares& shares,
                  const ExportOptions& options = {});

}  // namespace polya
