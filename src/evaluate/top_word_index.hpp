// The top words of every topic, looked up by topic or by word.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "polya/model.hpp"
#include "polya/topics.hpp"

namespace polya {

class TopWordIndex {
 public:
  TopWordIndex(const Model& model, int words);

  std::size_t topics() const { return lists_.size(); }

  /// By falling probability. Each score is the probability rescaled to sum to 1 over the list.
  std::span<const RankedWord> list(std::size_t topic) const { return lists_[topic]; }

  struct Place {
    std::uint32_t topic = 0;
    std::uint32_t rank = 0;
  };
  /// The lists that a word is on.
  std::span<const Place> places(WordId word) const {
    return std::span(places_).subspan(offsets_[word], offsets_[word + 1] - offsets_[word]);
  }

  /// For each topic here, sum_w min(p_w, q_w) between its scores and those of another list.
  std::vector<double> overlaps(std::span<const RankedWord> other) const;

 private:
  std::vector<std::vector<RankedWord>> lists_;
  std::vector<std::size_t> offsets_;
  std::vector<Place> places_;
};

}  // namespace polya
