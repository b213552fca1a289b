#include "report/month_names.hpp"

#include <unicode/dtfmtsym.h>
#include <unicode/locid.h>

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "corpus/unicode.hpp"
#include "polya/error.hpp"
#include "polya/text_settings.hpp"

namespace polya {
namespace {

constexpr std::size_t kShortestAbbreviation = 3;
constexpr std::array<std::string_view, 22> kFillers{
    "st", "nd", "rd", "th", "the", "of", "at", "t",   "de", "del", "las",
    "er", "le", "à",  "às", "o",   "am", "um", "den", "в",  "г",   "года"};

struct Name {
  std::string folded;
  int number = 0;
};

struct Calendar {
  std::vector<Name> months;
  std::vector<Name> weekdays;
};

void add_names(std::vector<Name>& names, std::span<const icu::UnicodeString> spellings) {
  for (int number = 1; const icu::UnicodeString& spelling : spellings) {
    std::string utf8;
    names.push_back({fold(spelling.toUTF8String(utf8)), number++});
    if (names.back().folded.ends_with('.')) names.back().folded.pop_back();
  }
}

Calendar calendar_of(const std::string& language) {
  using Symbols = icu::DateFormatSymbols;
  UErrorCode status = U_ZERO_ERROR;
  const Symbols symbols(icu::Locale(language.c_str()), status);
  if (U_FAILURE(status)) throw Error("ICU has no names of months: " + language);
  Calendar calendar;
  for (const auto context : {Symbols::FORMAT, Symbols::STANDALONE}) {
    for (const auto width : {Symbols::WIDE, Symbols::ABBREVIATED}) {
      std::int32_t count = 0;
      const icu::UnicodeString* names = symbols.getMonths(count, context, width);
      add_names(calendar.months, {names, names + count});
      names = symbols.getWeekdays(count, context, width);
      add_names(calendar.weekdays, {names, names + count});
    }
  }
  return calendar;
}

/// The number of the one name that `word` spells or abbreviates; 0 if there is none.
int number_of(std::string_view word, const std::vector<Name>& names) {
  const bool may_abbreviate = count_characters(word) >= kShortestAbbreviation;
  int found = 0;
  for (const auto& [name, number] : names) {
    if (name != word && !(may_abbreviate && name.starts_with(word))) continue;
    if (found != 0 && found != number) return 0;
    found = number;
  }
  return found;
}

// From the end, as a weekday comes first and may be spelled like a month: "mar, 6 abr 2021".
std::optional<int> month_in(std::span<const std::string_view> words, const Calendar& calendar) {
  int month = 0;
  for (auto word = words.rbegin(); word != words.rend(); ++word) {
    if (std::ranges::count(kFillers, *word) > 0) continue;
    if (month == 0 && (month = number_of(*word, calendar.months)) != 0) continue;
    if (number_of(*word, calendar.weekdays) == 0) return std::nullopt;
  }
  return month;
}

}  // namespace

std::optional<int> month_in_english(std::span<const std::string_view> words) {
  if (words.empty()) return 0;
  static const Calendar english = calendar_of("en");
  return month_in(words, english);
}

std::optional<int> month_in_any_language(std::span<const std::string_view> words) {
  static const std::vector<Calendar> calendars = [] {
    std::vector<Calendar> all;
    for (const std::string& code : stop_list_languages()) all.push_back(calendar_of(code));
    return all;
  }();
  for (const Calendar& calendar : calendars) {
    if (const auto month = month_in(words, calendar); month > 0) return month;
  }
  return std::nullopt;
}

}  // namespace polya
