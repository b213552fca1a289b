// A sample of the documents of all ranks, sorted by topic and by word.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "sampler/tokens.hpp"

namespace polya::sampler {

/// The tokens of a topic, document by document.
struct TopicTokens {
  std::vector<WordId> words;
  std::vector<std::size_t> ends;

  std::span<const WordId> operator[](std::size_t piece) const {
    return std::span(words).first(ends[piece]).subspan(piece > 0 ? ends[piece - 1] : 0);
  }
};

/// Every rank gets the same one.
struct TopicSample {
  struct Cell {
    TopicId topic;
    std::uint32_t count;
  };

  /// Of the DocumentSample of that size.
  TopicSample(const Tokens& tokens, std::size_t topics, std::uint64_t most_tokens);

  std::vector<TopicTokens> by_topic;
  std::vector<std::vector<Cell>> by_word;  ///< Each rising by topic.
};

}  // namespace polya::sampler
