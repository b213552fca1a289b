// What the count formats share.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "corpus/read/readers.hpp"

namespace polya {

/// The most that one word can occur in one document.
inline constexpr double kMaxCount = 10'000'000;

/// An empty document may take no room in a file, so a wild number could fill the memory with them.
inline constexpr std::uint64_t kMaxEmptyDocuments = 10'000'000;

/// Why `count` cannot be a word's count; empty if it can.
std::string count_fault(double count);

/// The parse functions fail at the stream's current line.
std::uint64_t parse_whole(const Source& source, std::string_view text);
double parse_count(const Source& source, std::string_view text);

/// The word with this number, in a format whose first word is number `first`.
WordId word_at(const Source& source, std::uint64_t number, std::uint64_t first);

/// Line i is word i. A word that is blank or listed before gets its number, as in "---#7".
Vocabulary read_vocab_file(const std::filesystem::path& file, const std::string& encoding);

/// Whether the start of a file holds nothing but the numbers of a count format.
bool looks_like_counts(std::string_view start);

}  // namespace polya
