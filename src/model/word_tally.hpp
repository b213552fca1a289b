// A document as a bag of words.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "polya/ids.hpp"

namespace polya {

struct WordTally {
  WordId word = 0;
  float count = 0;  ///< A weight: it is rounded past 2^24.
};

/// Sorts the words of a vocabulary of that size.
void sort_words(std::vector<WordId>& words, std::size_t vocabulary);

/// The document's distinct words, rising. The result lasts until this thread's next call.
std::span<const WordTally> tally(std::span<const WordId> document, std::size_t vocabulary);

}  // namespace polya
