// Which words are stop words in which documents.
#pragma once

#include <tsl/robin_map.h>

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "corpus/words/terms.hpp"
#include "polya/text_settings.hpp"

namespace polya {

/// The built-in lists of `languages`, as TextSettings::stop_words holds them. Languages that share
/// the Latin script also share spellings: "war" is a German stop word. So if there are several, and
/// `by_document`, each of their words follows its language's code and a space, as in "de war".
std::vector<std::string> stop_lists(std::span<const std::string> languages, bool by_document);

class StopWords {
 public:
  /// A bit for each of the settings' languages.
  using Lists = std::uint32_t;
  static constexpr Lists kEverywhere = ~Lists{0};
  static constexpr Lists kEveryLanguage = kEverywhere >> 1;

  /// `settings` must outlive it.
  explicit StopWords(const TextSettings& settings);

  /// None if it is no stop word, and kEverywhere if it belongs to no one language.
  Lists lists_with(std::string_view word) const;

  /// Whether some words are stop words of one language only.
  bool are_by_document() const { return languages_ > 0; }

  /// The lists of the languages that `document` is plainly not in, given each term's lists.
  Lists foreign_to(std::span<const TermId> document, std::span<const Lists> lists_of_term) const;

 private:
  tsl::robin_map<std::string_view, Lists> lists_;
  int languages_ = 0;  // How many bits are in use.
};

}  // namespace polya
