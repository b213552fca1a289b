// The mean of the word-topic counts over several sweeps.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "polya/model.hpp"
#include "sampler/word_blocks.hpp"

namespace polya::sampler {

/// The counts of one block of words, which it numbers from 0.
using BlockSource = std::function<WordTopicCounts(WordBlock)>;
using BlockSink = std::function<void(const WordTopicCounts&)>;

/// Each rank keeps the sums of its own blocks of words, and replaces them one block at a time. The
/// sums are whole numbers, so their order of addition does not matter.
class Average {
 public:
  Average(std::size_t words, const Workers& workers, Ranks& ranks);

  /// `counts` is called on any thread.
  void add(const BlockSource& counts);
  void add(const WordTopicCounts& counts);

  /// Rank 0 reads every block of sums in order, to go on from them.
  void hand_out(const BlockSource& sums);
  /// Rank 0 is shown every block of sums in order.
  void collect(const BlockSink& visit) const;

  /// On rank 0; on the others it is empty.
  WordTopicCounts mean(std::uint64_t samples) const;

 private:
  std::size_t words_;
  const Workers& workers_;
  Ranks& ranks_;
  std::vector<WordTopicCounts> blocks_;  // Those of other ranks have no words.
};

}  // namespace polya::sampler
