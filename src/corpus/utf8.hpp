// Walking UTF-8 text.
#pragma once

#include <unicode/utf8.h>

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace polya {

struct Character {
  UChar32 code = 0;  ///< Negative for bytes that are not UTF-8.
  std::string_view bytes;
};

/// Removes the first character from `text`, which is not empty.
inline Character take_character(std::string_view& text) {
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  const auto available = static_cast<int>(std::min<std::size_t>(text.size(), U8_MAX_LENGTH));
  int length = 0;
  UChar32 code = 0;
  U8_NEXT(bytes, length, available, code);
  const Character character{code, text.substr(0, length)};
  text.remove_prefix(length);
  return character;
}

}  // namespace polya
