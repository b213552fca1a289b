// Small questions about UTF-8 text.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace polya {

/// ASCII white space and control characters, which end a token in every format.
inline bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }
inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
inline bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
inline bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }
inline bool is_alnum(char c) { return is_digit(c) || is_lower(c) || is_upper(c); }

std::string_view trim(std::string_view text);

/// Removes and returns the first run of characters that are not blank; empty if there is none.
std::string_view take_token(std::string_view& text);

bool is_utf8(std::string_view text);

/// `text` with U+FFFD in place of bytes that are not UTF-8.
std::string to_valid_utf8(std::string_view text);

std::size_t count_characters(std::string_view text);

/// The one spelling of a word that Polya compares: NFKC with case folding, straight apostrophes,
/// and no dot left over from a Turkish İ.
std::string fold(std::string_view word);

bool has_letter(std::string_view word);

/// Whether `word` starts in a script that is written without spaces, such as Chinese or Thai.
bool is_unspaced(std::string_view word);

bool is_hangul(std::string_view word);

bool is_all_hiragana(std::string_view word);
bool is_all_katakana(std::string_view word);

/// At most `bytes` from the start of `text`, cut between words where it has spaces.
std::string_view opening(std::string_view text, std::size_t bytes);

}  // namespace polya
