// The training tokens and their topics, in the order in which they are drawn.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "polya/ids.hpp"
#include "sampler/pages.hpp"
#include "sampler/ranks.hpp"

namespace polya::sampler {

/// The documents that one rank trains on. None is empty.
struct Share {
  std::size_t documents() const { return offsets.size() - 1; }
  std::uint64_t size() const { return offsets.back(); }
  /// Whether word ids need more than 16 bits.
  bool wide() const { return frequencies.size() > (std::size_t{1} << 16); }

  Ranks& ranks;
  std::vector<std::uint64_t> offsets{0};
  std::vector<std::uint32_t> numbers;  ///< Of each document, among those of all ranks; rising.

  // Of all ranks together:
  std::vector<std::uint64_t> frequencies;  ///< The tokens of each word.
  std::uint64_t all_tokens = 0;
  std::size_t all_documents = 0;
  std::size_t all_groups = 0;  ///< In the schedule.
};

/// Each document's tokens are rearranged so that the repeats of a word lie far apart. They then
/// fall in different slices and see each other's moves, as they would in a serial sampler.
struct Tokens : Share {
  /// Every word and topic is 0, until a Dealer hands them out.
  explicit Tokens(Share share);

  std::span<const TopicId> topics_of(std::size_t document) const {
    return topics.span().subspan(offsets[document], offsets[document + 1] - offsets[document]);
  }

  /// The word of each token.
  struct Words {
    const std::uint16_t* low;
    const std::uint16_t* high;
    constexpr WordId operator[](std::uint64_t token) const {
      if (high == nullptr) [[likely]]
        return low[token];
      return low[token] | WordId{high[token]} << 16;
    }
  };
  Words words() const { return {low.data(), high.data()}; }

  Pages<std::uint16_t> low;   ///< The low half of each word id.
  Pages<std::uint16_t> high;  ///< Empty while the ids fit the low half.
  Pages<TopicId> topics;
};

/// The most word-topic counts that can be non-zero.
std::uint64_t most_counts(const Share& share, std::size_t topics);

/// Finds the place in Tokens of each token of a document. One serves one thread.
class alignas(64) Arranger {
 public:
  explicit Arranger(std::size_t vocabulary) : next_(vocabulary) {}

  /// For each token in text order, its distance from the document's start. Valid until next called.
  std::span<const std::uint32_t> places(std::span<const WordId> words);

 private:
  std::vector<std::uint32_t> next_;
  std::vector<WordId> distinct_;
  std::vector<std::uint32_t> spread_;
  std::vector<std::uint32_t> places_;
};

}  // namespace polya::sampler
