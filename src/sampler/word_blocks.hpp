// Work on the whole vocabulary, cut in blocks for threads and ranks.
#pragma once

#include <algorithm>
#include <cstddef>

#include "polya/ids.hpp"
#include "sampler/ranks.hpp"
#include "support/workers.hpp"

namespace polya::sampler {

/// The words [begin, end).
struct WordBlock {
  std::size_t number = 0;
  WordId begin = 0;
  WordId end = 0;
};

inline constexpr std::size_t kBlockWords = 256;

constexpr std::size_t blocks_for(std::size_t words) {
  return (words + kBlockWords - 1) / kBlockWords;
}

constexpr WordBlock word_block(std::size_t number, std::size_t words) {
  return {number, static_cast<WordId>(number * kBlockWords),
          static_cast<WordId>(std::min(words, (number + 1) * kBlockWords))};
}

/// Calls `visit(item, worker)` in parallel for this rank's items: they go to the ranks in turn.
template <typename Visit>
void for_own_items(std::size_t items, const Workers& workers, const Ranks& ranks, Visit visit) {
  const std::size_t own = (items + ranks.size() - 1 - ranks.rank()) / ranks.size();
  workers.for_each(
      own, [&](std::size_t i, int worker) { visit(i * ranks.size() + ranks.rank(), worker); });
}

/// Calls `visit(block, worker)` in parallel for this rank's blocks; with alone(), for all.
template <typename Visit>
void for_own_blocks(std::size_t words, const Workers& workers, const Ranks& ranks, Visit visit) {
  for_own_items(blocks_for(words), workers, ranks,
                [&](std::size_t number, int worker) { visit(word_block(number, words), worker); });
}

}  // namespace polya::sampler
