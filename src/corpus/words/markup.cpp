#include "corpus/words/markup.hpp"

#include <algorithm>

#include "corpus/unicode.hpp"

namespace polya {
namespace {

constexpr char kEscape = '\x1b';
constexpr std::size_t kLongestTag = 2000;  // In bytes; also of a terminal's title or link.
constexpr std::size_t kLongestScript = 1 << 20;
constexpr std::size_t kNone = std::string_view::npos;

/// An escape sequence of ECMA-48, such as the colour "ESC [ 1;31 m", from the start of `text`.
std::string_view escape_sequence(std::string_view text) {
  if (text.substr(1).starts_with(']')) {  // It ends at a bell, or at the next escape.
    const std::size_t end = text.substr(0, kLongestTag).find_first_of("\a\x1b", 1);
    return text.substr(0, end == kNone ? 1 : end);
  }
  const bool has_parameters = text.substr(1).starts_with('[');
  const char first_final = has_parameters ? '@' : '0';
  std::size_t end = has_parameters ? 2 : 1;
  while (end < text.size() && text[end] > ' ' && text[end] < first_final) ++end;
  return text.substr(0, end < text.size() && is_ascii(text[end]) ? end + 1 : end);
}

/// What is not prose of the tag that starts `text`: its attributes, or all of a script's body.
std::string_view inside_of_tag(std::string_view text) {
  std::size_t name_end = 1;
  while (name_end < text.size() && is_alnum(text[name_end])) ++name_end;
  const std::string_view name = text.substr(1, name_end - 1);
  const std::string_view rest = text.substr(name_end);
  if (rest.empty() || name.empty() || !(is_blank(rest[0]) || rest[0] == '>')) return {};
  if (const std::string folded = fold(name); folded == "script" || folded == "style") {
    // A second opening tag shows that the first was only mentioned.
    const std::string_view body = rest.substr(0, kLongestScript);
    const std::size_t end =
        body.substr(0, body.find(text.substr(0, name_end))).find("</" + std::string(name));
    if (end != kNone) return rest.substr(0, end);
  }
  const std::size_t close = rest.substr(0, kLongestTag).find_first_of("<>");
  if (close == kNone || rest[close] != '>') return {};
  const std::string_view attributes = rest.substr(0, close);
  return attributes.find("=\"") != kNone || attributes.find("='") != kNone ? attributes : "";
}

}  // namespace

std::string_view without_markup(std::string_view text, std::string& copy) {
  copy.clear();
  const auto blank_each = [&](char opener, auto markup_at) {
    for (std::size_t at = text.find(opener); at != kNone; at = text.find(opener, at + 1)) {
      const std::string_view markup = markup_at(text.substr(at));
      if (markup.empty()) continue;
      if (copy.empty()) copy = text;
      const std::size_t begin = markup.data() - text.data();
      std::fill_n(&copy[begin], markup.size(), ' ');
      at = begin + markup.size() - 1;
    }
  };
  blank_each(kEscape, escape_sequence);
  blank_each('<', inside_of_tag);
  return copy.empty() ? text : copy;
}

}  // namespace polya
