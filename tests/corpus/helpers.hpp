// Short ways to load text in tests.
#pragma once

#include <string>
#include <vector>

#include "polya/load.hpp"

namespace polya::testing {

using Strings = std::vector<std::string>;

inline std::string spell(std::span<const WordId> words, const Vocabulary& vocabulary) {
  std::string text;
  for (const WordId word : words) text += (text.empty() ? "" : " ") + vocabulary[word];
  return text;
}

/// Each document as its words, separated by spaces.
inline Strings spell(const Corpus& corpus) {
  Strings documents;
  for (std::size_t row = 0; row < corpus.documents.size(); ++row) {
    documents.push_back(spell(corpus.documents[row], corpus.vocabulary));
  }
  return documents;
}

inline Corpus load(const Strings& texts, const LoadOptions& options = {}) {
  return load_corpus(*from_texts(texts), options).corpus;
}

/// The words that are kept of one text.
inline std::string words_of(const std::string& text, const TextOptions& options = {}) {
  return spell(load({text, "filler"}, {.text = options, .threads = 1})).front();
}

/// A made-up word for each number: "qx", "qxb", ...
inline std::string word_for(std::uint64_t number) {
  std::string word = "qx";
  for (; number > 0; number /= 26) word += static_cast<char>('a' + number % 26);
  return word;
}

}  // namespace polya::testing
