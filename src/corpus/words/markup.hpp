// Markup that reaches across white space, so that no rule for one run of characters can find it.
#pragma once

#include <string>
#include <string_view>

namespace polya {

/// `text` with spaces in place of terminal escape sequences and of HTML's attributes, scripts and
/// style sheets, so that every word keeps its place. If it has any, the result is held by `copy`.
std::string_view without_markup(std::string_view text, std::string& copy);

}  // namespace polya
