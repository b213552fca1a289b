#include "corpus/unicode.hpp"

#include <fmt/core.h>
#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <unicode/uscript.h>
#include <unicode/ustring.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cstdint>
#include <limits>

#include "corpus/utf8.hpp"
#include "polya/error.hpp"

namespace polya {
namespace {

bool is_trail(char c) { return U8_IS_TRAIL(c); }

UScriptCode first_script(std::string_view word) {
  if (word.empty() || is_ascii(word.front())) return USCRIPT_LATIN;
  UErrorCode status = U_ZERO_ERROR;
  return uscript_getScript(take_character(word).code, &status);
}

bool is_all_in(std::string_view word, UScriptCode script) {
  while (!word.empty()) {
    if (is_ascii(word.front()) || uscript_hasScript(take_character(word).code, script) == 0)
      return false;
  }
  return true;
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
}

icu::StringPiece piece(std::string_view text) {
  return {text.data(), static_cast<std::int32_t>(text.size())};
}

}  // namespace

std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view take_token(std::string_view& text) {
  const char* const stop = text.data() + text.size();
  const char* const begin = std::find_if(text.data(), stop, [](char c) { return !is_blank(c); });
  const char* const end = std::find_if(begin, stop, [](char c) { return is_blank(c); });
  text = {end, stop};
  return {begin, end};
}

bool is_utf8(std::string_view text) {
  if (text.empty()) return true;
  if (text.size() > std::numeric_limits<std::int32_t>::max()) return false;
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8(nullptr, 0, nullptr, text.data(), static_cast<std::int32_t>(text.size()), &status);
  return status != U_INVALID_CHAR_FOUND;
}

std::string to_valid_utf8(std::string_view text) {
  std::string valid;
  return icu::UnicodeString::fromUTF8(piece(text)).toUTF8String(valid);
}

std::size_t count_characters(std::string_view text) {
  return text.size() - std::ranges::count_if(text, is_trail);
}

std::string fold(std::string_view word) {
  std::string folded;
  if (std::ranges::all_of(word, is_ascii)) {
    folded = word;
    for (char& c : folded) c = is_upper(c) ? static_cast<char>(c - 'A' + 'a') : c;
    return folded;
  }
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = icu::Normalizer2::getNFKCCasefoldInstance(status);
  icu::StringByteSink<std::string> sink(&folded);
  if (U_SUCCESS(status)) normalizer->normalizeUTF8(0, piece(word), sink, nullptr, status);
  if (U_FAILURE(status)) throw Error(fmt::format("ICU cannot fold text: {}", u_errorName(status)));
  for (const char* apostrophe : {"\u2019", "\u2018", "\u02BC"})
    replace_all(folded, apostrophe, "'");
  replace_all(folded, "i\u0307", "i");
  return folded;
}

bool has_letter(std::string_view word) {
  while (!word.empty()) {
    if (u_isalpha(take_character(word).code)) return true;
  }
  return false;
}

bool is_unspaced(std::string_view word) {
  const UScriptCode script = first_script(word);
  return script != USCRIPT_LATIN && uscript_breaksBetweenLetters(script);
}

bool is_hangul(std::string_view word) { return first_script(word) == USCRIPT_HANGUL; }

bool is_all_hiragana(std::string_view word) { return is_all_in(word, USCRIPT_HIRAGANA); }

bool is_all_katakana(std::string_view word) { return is_all_in(word, USCRIPT_KATAKANA); }

std::string_view opening(std::string_view text, std::size_t bytes) {
  constexpr std::size_t kLongestWord = 30;
  text = trim(text);
  if (text.size() <= bytes) return text;
  for (std::size_t end = bytes; end > 0 && end + kLongestWord > bytes; --end) {
    if (is_blank(text[end])) return trim(text.substr(0, end));
  }
  while (bytes > 0 && is_trail(text[bytes])) --bytes;
  return text.substr(0, bytes);
}

}  // namespace polya
