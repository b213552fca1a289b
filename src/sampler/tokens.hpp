// The training tokens and their topics, in the order in which they are drawn.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "polya/ids.hpp"
#include "sampler/pages.hpp"
#include "support/workers.hpp"

namespace polya::sampler {

/// The words of a document in text order.
using DocumentWords = std::function<std::span<const WordId>(std::size_t document)>;

/// How often each word occurs. Throws InputError if one is not in the vocabulary.
std::vector<std::uint64_t> count_words(std::size_t documents, const DocumentWords& words_of,
                                       std::size_t vocabulary, const Workers& workers);

/// Each document's tokens are rearranged so that the repeats of a word lie far apart. They then
/// fall in different slices and see each other's moves, as they would in a serial sampler.
struct Tokens {
  /// Every topic starts as 0.
  Tokens(std::size_t documents, const DocumentWords& words_of, std::size_t vocabulary,
         const Workers& workers);

  std::size_t documents() const { return offsets.size() - 1; }
  std::uint64_t size() const { return offsets.back(); }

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

  std::vector<std::uint64_t> offsets{0};
  std::vector<std::uint64_t> frequencies;  ///< The tokens of each word.
  Pages<std::uint16_t> low;                ///< The low half of each word id.
  Pages<std::uint16_t> high;               ///< Empty while the ids fit the low half.
  Pages<TopicId> topics;
};

/// The most word-topic counts that can be non-zero.
std::uint64_t most_counts(const Tokens& tokens, std::size_t topics);

/// Finds the place in Tokens of each token of a document. One serves one thread.
class Arranger {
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

/// Calls `visit(document, places)` for every document, in parallel.
void for_each_arrangement(
    std::size_t documents, const DocumentWords& words_of, std::size_t vocabulary,
    const Workers& workers,
    const std::function<void(std::size_t, std::span<const std::uint32_t>)>& visit);

}  // namespace polya::sampler
