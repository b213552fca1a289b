// Dates as people write them.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "polya/shares.hpp"

namespace polya {

/// A zero day, or day and month, was not given.
struct Date {
  int year = 0;
  int month = 0;
  int day = 0;

  bool operator==(const Date&) const = default;
};

/// 2021-03-04.
std::string iso_date(const Date& date);

/// Reads a year, 2021-03-04, 20210304, 2021-03, 4 March 2021, Mar 4th, 2021, 2021年3月4日 and the
/// like, with months in any language that has a stop list. A weekday, time and zone are ignored.
/// 03/04/2021 needs an `order`, and so does 03/04/21, whose year is taken to lie in 1969 to 2068.
std::optional<Date> parse_date(std::string_view text, DateOrder order);

/// The period that holds a date.
struct DatePeriod {
  std::string label;  ///< 2021-03-04, 2021-03, 2021-Q1, 2021 or 2020s.
  double start = 0;   ///< In years.
};

/// Nothing if the date is less precise than the period.
std::optional<DatePeriod> period_of(const Date& date, Period period);

}  // namespace polya
