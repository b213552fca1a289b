// The built-in stop lists, and telling from a corpus which of them it needs.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "corpus/words/terms.hpp"

namespace polya {

/// The two-letter code for "fr", "fra", "fr-CA" or "French". Throws InputError for anything else.
std::string language_code(std::string_view given);

/// "French" for "fr".
std::string language_name(const std::string& code);

/// Folded; empty if the language has no list.
std::vector<std::string> stop_list(std::string_view code);

/// Whether the language has a list, and it is in Latin script.
bool has_latin_stop_list(const std::string& code);

/// Each document votes for the language whose stop words it has most of.
class LanguagePoll {
 public:
  explicit LanguagePoll(const StringTable& terms);

  void vote(std::span<const TermId> document);

  /// The languages with a real share of the votes, the main one first.
  std::vector<std::string> winners() const;

 private:
  using LanguageSet = std::uint32_t;  // A bit for each built-in list.

  std::vector<LanguageSet> lists_of_;  // For each term, the lists that have it.
  std::vector<std::size_t> votes_;
  std::vector<std::vector<TermId>> evidence_;  // For each language, a few distinct stop words.
  std::size_t voters_ = 0;
};

}  // namespace polya
