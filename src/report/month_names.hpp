// The words of a written date, in the languages that have a stop list.
#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace polya {

/// The month, from 1, that the folded `words` of a date name, or 0 if they name none. Nothing if
/// one of them is not a month, a weekday or a word such as "of".
std::optional<int> month_in_english(std::span<const std::string_view> words);

/// Likewise, if all the words are of one language. The first call loads the names from ICU.
std::optional<int> month_in_any_language(std::span<const std::string_view> words);

}  // namespace polya
