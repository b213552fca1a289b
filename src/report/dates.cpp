#include "report/dates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <span>
#include <vector>

#include "corpus/unicode.hpp"
#include "report/month_names.hpp"

namespace polya {
namespace {

using namespace std::string_view_literals;

constexpr int kFirstYear = 1000;
constexpr int kLastYear = 2199;
constexpr std::size_t kLongestDate = 60;
constexpr auto kDigits = "0123456789"sv;
constexpr std::array kSeparators{" "sv,  "-"sv,  "/"sv,  "."sv,  ","sv, "年"sv,
                                 "月"sv, "日"sv, "년"sv, "월"sv, "일"sv};

struct Number {
  int value = 0;
  std::size_t digits = 0;
};

/// What a date says, less its time.
struct Parts {
  std::vector<Number> numbers;
  std::vector<std::string_view> words;
};

/// Removes and returns the run of `bytes` that starts `text`.
std::string_view take(std::string_view& text, std::string_view bytes) {
  const std::string_view run = text.substr(0, text.find_first_not_of(bytes));
  text.remove_prefix(run.size());
  return run;
}

/// Skips what follows the hour, such as ":30:05.250 pm +01:00 (cet)".
void skip_time(std::string_view& text) {
  take(text, "0123456789:.");
  take(text, "abcdefghijklmnopqrstuvwxyz ");
  if (!take(text, "+-").empty()) take(text, "0123456789:");
  take(text, "abcdefghijklmnopqrstuvwxyz ()");
}

/// Moves one number, word or separator from `text` to `parts`. False if a date has no such thing.
bool take_part(std::string_view& text, Parts& parts) {
  if (const std::string_view digits = take(text, kDigits); !digits.empty()) {
    if (digits.size() > 8) return false;
    if (text.starts_with(':')) {
      skip_time(text);
    } else {
      parts.numbers.push_back({std::stoi(std::string(digits)), digits.size()});
    }
    return true;
  }
  for (const std::string_view separator : kSeparators) {
    if (text.starts_with(separator)) {
      text.remove_prefix(separator.size());
      return true;
    }
  }
  const auto in_word = [](char c) { return is_lower(c) || !is_ascii(c); };
  const std::string_view word(text.begin(), std::ranges::find_if_not(text, in_word));
  text.remove_prefix(word.size());
  parts.words.push_back(word);
  return !word.empty();
}

/// 0 if there is no word for it, and nothing if the words are not those of a date.
std::optional<int> named_month(const Parts& parts) {
  if (parts.numbers.empty()) return std::nullopt;
  if (const auto month = month_in_english(parts.words)) return month;
  // Most other text is told from a date without the names of every language.
  const bool is_dated = parts.numbers.size() == 2 || parts.numbers.front().digits == 4;
  return is_dated ? month_in_any_language(parts.words) : std::nullopt;
}

/// Two digits are read as POSIX reads them.
int year_of(Number number) {
  if (number.digits != 2) return number.value;
  return number.value + (number.value >= 69 ? 1900 : 2000);
}

Date with_named_month(int month, std::span<const Number> n) {
  if (n.size() == 1 && n[0].digits == 4) return {n[0].value, month};
  if (n.size() != 2) return {};
  if (n[0].digits == 4) return {n[0].value, month, n[1].value};
  return {year_of(n[1]), month, n[0].value};
}

Date from_three_numbers(std::span<const Number> n, DateOrder order) {
  if (n[0].digits == 4 || order == DateOrder::kYearMonthDay) {
    return {year_of(n[0]), n[1].value, n[2].value};
  }
  if (order == DateOrder::kDayMonthYear) return {year_of(n[2]), n[1].value, n[0].value};
  if (order == DateOrder::kMonthDayYear) return {year_of(n[2]), n[0].value, n[1].value};
  return {};
}

Date from_parts(const Parts& parts, bool has_point, DateOrder order) {
  const std::vector<Number>& n = parts.numbers;
  const std::optional<int> month = named_month(parts);
  if (month != 0) return month ? with_named_month(*month, n) : Date{};
  if (n.size() == 3) return from_three_numbers(n, order);
  if (n.size() == 1 && n[0].digits == 8) {
    return {n[0].value / 10'000, n[0].value / 100 % 100, n[0].value % 100};
  }
  if (n.size() == 1) return {n[0].value};
  if (n.size() != 2) return {};
  // Data frames write the year 2021 as 2021.0; any other decimal is just a number.
  if (has_point) return n[1].value == 0 ? Date{n[0].value} : Date{};
  return n[0].digits == 4 ? Date{n[0].value, n[1].value} : Date{n[1].value, n[0].value};
}

bool exists(const Date& date) {
  if (date.year < kFirstYear || date.year > kLastYear || date.month > 12 || date.day > 31) {
    return false;
  }
  return date.day == 0 || (std::chrono::year(date.year) / date.month / date.day).ok();
}

}  // namespace

std::string iso_date(const Date& date) {
  return fmt::format("{}-{:02}-{:02}", date.year, date.month, date.day);
}

std::optional<Date> parse_date(std::string_view text, DateOrder order) {
  if (text.size() > kLongestDate || text.starts_with('-')) return std::nullopt;
  const std::string lower = fold(text);
  Parts parts;
  for (std::string_view rest = lower; !rest.empty();) {
    if (!take_part(rest, parts)) return std::nullopt;
  }
  const Date date = from_parts(parts, text.find_first_of(".,") != std::string_view::npos, order);
  return exists(date) ? std::optional(date) : std::nullopt;
}

std::optional<DatePeriod> period_of(const Date& date, Period period) {
  const auto [year, month, day] = date;
  if (period == Period::kDecade) {
    const int decade = year - year % 10;
    return DatePeriod{fmt::format("{}s", decade), static_cast<double>(decade)};
  }
  if (period == Period::kYear) return DatePeriod{std::to_string(year), static_cast<double>(year)};
  if (period == Period::kQuarter && month != 0) {
    const int quarter = (month - 1) / 3;
    return DatePeriod{fmt::format("{}-Q{}", year, quarter + 1), year + quarter / 4.0};
  }
  if (period == Period::kMonth && month != 0) {
    return DatePeriod{fmt::format("{}-{:02}", year, month), year + (month - 1) / 12.0};
  }
  if (period == Period::kDay && day != 0) {
    return DatePeriod{iso_date(date), year + (month - 1 + (day - 1) / 31.0) / 12};
  }
  return std::nullopt;
}

}  // namespace polya
