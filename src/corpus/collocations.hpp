// Finding phrases: words that stand together far more often than chance has it.
#pragma once

#include <string>
#include <vector>

#include "corpus/staging.hpp"
#include "corpus/words/lexicon.hpp"

namespace polya {

/// The phrases of two and three words in the training rows, as TextSettings lists them.
std::vector<std::string> find_phrases(const StagedRows& rows, const Lexicon& lexicon);

}  // namespace polya
