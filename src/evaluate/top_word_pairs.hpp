// The pairs of words that share a topic's list of top words, each numbered once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "evaluate/top_word_index.hpp"

namespace polya {

/// The listed words are numbered from the commonest, and a pair belongs to its rarer word. So a
/// common word, which may be on hundreds of lists, has few pairs of its own.
class TopWordPairs {
 public:
  static constexpr std::uint32_t kUnlisted = ~std::uint32_t{0};

  TopWordPairs(const Model& model, const TopWordIndex& index);

  std::size_t words() const { return offsets_.size() - 1; }
  std::size_t size() const { return partners_.size(); }

  std::uint32_t number_of(WordId word) const { return numbers_[word]; }

  /// Rising, and ending with the word itself. They make the pairs from first_pair(number) on.
  std::span<const std::uint32_t> partners(std::uint32_t number) const {
    return std::span(partners_).subspan(offsets_[number], offsets_[number + 1] - offsets_[number]);
  }
  std::size_t first_pair(std::uint32_t number) const { return offsets_[number]; }

  /// The pair of two words of one list, which may be the same.
  std::size_t pair_of(WordId a, WordId b) const;

 private:
  std::vector<std::uint32_t> numbers_;
  std::vector<std::size_t> offsets_{0};
  std::vector<std::uint32_t> partners_;
};

}  // namespace polya
