// How often each word occurs, and how it is spelled.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "corpus/staging.hpp"
#include "corpus/words/lexicon.hpp"

namespace polya {

struct Census {
  struct Word {
    std::uint64_t count = 0;
    std::uint32_t documents = 0;
    std::uint32_t last_document = 0;  ///< From 1.
  };

  /// Counts the training rows. Of the held-out rows it counts only held_out_tokens and fates.
  Census(const StagedRows& rows, const Lexicon& lexicon, const Workers& workers);

  std::vector<Word> words;  ///< For each key.
  std::uint64_t tokens = 0;
  std::uint64_t held_out_tokens = 0;
  std::uint32_t documents = 0;  ///< Those with a token.
  FateCounts fates{};
};

/// For each key, its commonest spelling in the training rows; the first in byte order of a tie.
std::vector<std::string> commonest_spellings(const StagedRows& rows, const Lexicon& lexicon);

}  // namespace polya
