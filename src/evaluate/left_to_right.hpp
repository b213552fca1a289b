// The left-to-right estimate of a document's probability (Wallach et al. 2009, algorithm 3).
#pragma once

#include <span>
#include <vector>

#include "polya/ids.hpp"
#include "polya/random.hpp"
#include "polya/topics.hpp"

namespace polya {

class LeftToRight {
 public:
  /// Both arguments must outlive it.
  LeftToRight(const TopicWords& phi, std::span<const double> alpha);

  /// sum_n ln p(w_n | w_1 .. w_n-1), each term averaged over independent particles.
  double log_probability(std::span<const WordId> document, int particles, Rng rng) const;

 private:
  class Word;

  const TopicWords& phi_;
  std::span<const double> alpha_;
  double alpha_sum_;
  std::vector<double> running_floor_;  ///< The running sum of alpha_k floor_k.
};

}  // namespace polya
