// New numbers for some of a vocabulary's words.
#pragma once

#include <cstddef>
#include <unordered_map>
#include <vector>

#include "polya/ids.hpp"

namespace polya {

/// Numbers words in the order in which they are first asked for.
class Numbering {
 public:
  std::size_t operator()(WordId word) {
    const auto [entry, added] = numbers_.try_emplace(word, words_.size());
    if (added) words_.push_back(word);
    return entry->second;
  }

  const std::vector<WordId>& words() const { return words_; }

 private:
  std::unordered_map<WordId, std::size_t> numbers_;
  std::vector<WordId> words_;
};

}  // namespace polya
