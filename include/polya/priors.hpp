// The Dirichlet priors of an LDA model.
#pragma once

#include <vector>

#include "polya/ids.hpp"

namespace polya {

/// Extra prior weight for one word in one topic, on top of beta.
struct WordPrior {
  WordId word = 0;
  TopicId topic = 0;
  double weight = 0;

  bool operator==(const WordPrior&) const = default;
};

struct Priors {
  std::vector<double> alpha;           ///< On a document's topics, one value a topic.
  double beta = 0;                     ///< On a topic's words, the same for every word.
  std::vector<WordPrior> word_priors;  ///< Sorted by word, then topic; usually empty.

  bool operator==(const Priors&) const = default;
};

}  // namespace polya
