#include "evaluate/top_word_index.hpp"

#include <algorithm>
#include <numeric>

namespace polya {

TopWordIndex::TopWordIndex(const Model& model, int words)
    : lists_(top_words(model, {.words = words})), offsets_(model.counts.words() + 1) {
  for (auto& list : lists_) {
    double sum = 0;
    for (const RankedWord& entry : list) sum += entry.probability;
    for (RankedWord& entry : list) {
      entry.score = entry.probability / sum;
      ++offsets_[entry.word + 1];
    }
  }
  std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
  places_.resize(offsets_.back());
  std::vector<std::size_t> next = offsets_;
  for (std::uint32_t topic = 0; topic < topics(); ++topic) {
    for (std::uint32_t rank = 0; rank < lists_[topic].size(); ++rank) {
      places_[next[lists_[topic][rank].word]++] = {topic, rank};
    }
  }
}

std::vector<double> TopWordIndex::overlaps(std::span<const RankedWord> other) const {
  std::vector<double> result(topics());
  for (const RankedWord& entry : other) {
    for (const auto& [topic, rank] : places(entry.word)) {
      result[topic] += std::min(entry.score, lists_[topic][rank].score);
    }
  }
  return result;
}

}  // namespace polya
