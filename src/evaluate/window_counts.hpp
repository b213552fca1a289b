// How many sliding windows of text hold each top word of a topic, and each pair of them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "evaluate/top_word_index.hpp"

namespace polya {

/// A document longer than the window has one window for each place where it fits. Any other
/// document, even an empty one, is one window. Aligned so that threads share no cache line.
class alignas(64) WindowCounts {
 public:
  static constexpr std::size_t kWholeDocument = std::numeric_limits<std::size_t>::max();

  /// `words` is the length of the longest list in the index, which must outlive this.
  WindowCounts(const TopWordIndex& index, std::size_t words);

  void add(std::span<const WordId> document, std::size_t window);

  /// Adds what was counted in other documents.
  void add(const WindowCounts& other);

  /// The part of all windows that hold both the topic's i-th and j-th word. They may be the same.
  double probability(std::size_t topic, std::size_t i, std::size_t j) const;

 private:
  const TopWordIndex* index_;
  std::size_t words_;
  std::int64_t windows_ = 0;                 ///< Windows are numbered on through all documents.
  std::vector<std::int64_t> covered_until_;  ///< [topic][i]: past the last window that holds i.
  std::vector<std::int64_t> together_;       ///< [topic][i][j]: windows that i joined after j.
};

}  // namespace polya
