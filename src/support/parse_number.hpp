// Numbers in users' files.
#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace polya {

/// The number that all of `text` spells, whatever the locale; nothing if `Number` cannot hold it.
template <typename Number>
std::optional<Number> parse_number(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace polya
