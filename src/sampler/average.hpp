// The mean of the word-topic counts over several sweeps.
#pragma once

#include <cstdint>

#include "polya/model.hpp"
#include "support/workers.hpp"

namespace polya::sampler {

struct Average {
  WordTopicCounts sums;  ///< Whole numbers, so their order of addition does not matter.
  std::uint64_t samples = 0;

  void add(WordTopicCounts counts, const Workers& workers);

  /// There must be a sample.
  WordTopicCounts mean() &&;
};

}  // namespace polya::sampler
