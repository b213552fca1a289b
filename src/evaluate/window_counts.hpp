// How many sliding windows of text hold each top word of a topic, and each pair of them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "evaluate/top_word_pairs.hpp"

namespace polya {

/// A document longer than the window has one window for each place where it fits. Any other
/// document, even an empty one, is one window. Aligned so that threads share no cache line.
class alignas(64) WindowCounts {
 public:
  static constexpr std::size_t kWholeDocument = std::numeric_limits<std::size_t>::max();

  /// `pairs` must outlive this.
  explicit WindowCounts(const TopWordPairs& pairs);

  void add(std::span<const WordId> document, std::size_t window);

  /// Adds what was counted in other documents.
  void add(const WindowCounts& other);

  /// The part of all windows that hold both of two words of one list. They may be the same.
  double probability(WordId a, WordId b) const;

 private:
  /// Of the windows before number t, base + (t & mask) hold the word.
  struct Clock {
    std::int64_t base = 0;
    std::int64_t mask = 0;  ///< All ones while the word is in the window.
  };
  struct Token {
    std::uint32_t number;
    std::int64_t place;
  };

  std::span<const Token> listed_tokens(std::span<const WordId> document);

  /// The word comes into view at window t if kSign is -1, and goes out of it if 1.
  template <int kSign>
  void cross(std::uint32_t number, std::int64_t t);

  const TopWordPairs* pairs_;
  std::int64_t windows_ = 0;
  std::vector<Clock> clocks_;
  std::vector<std::size_t> inside_;     ///< The tokens of each word that are in the window.
  std::vector<std::int64_t> together_;  ///< For each pair.
  std::vector<Token> tokens_;
};

}  // namespace polya
