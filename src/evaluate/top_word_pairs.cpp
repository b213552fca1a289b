#include "evaluate/top_word_pairs.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace polya {

TopWordPairs::TopWordPairs(const Model& model, const TopWordIndex& index)
    : numbers_(model.counts.words(), kUnlisted) {
  const TopicWords phi(model);
  std::vector<std::pair<double, WordId>> listed;
  for (WordId word = 0; word < phi.words(); ++word) {
    if (!index.places(word).empty()) listed.emplace_back(phi.frequency(word), word);
  }
  std::ranges::sort(listed, std::greater());

  std::vector<std::uint32_t> own;
  for (std::uint32_t number = 0; number < listed.size(); ++number) {
    const WordId word = listed[number].second;
    numbers_[word] = number;
    own.clear();
    for (const auto& place : index.places(word)) {
      for (const RankedWord& other : index.list(place.topic)) {
        if (numbers_[other.word] != kUnlisted) own.push_back(numbers_[other.word]);
      }
    }
    std::ranges::sort(own);
    partners_.insert(partners_.end(), own.begin(), std::unique(own.begin(), own.end()));
    offsets_.push_back(partners_.size());
  }
}

std::size_t TopWordPairs::pair_of(WordId a, WordId b) const {
  const auto [commoner, rarer] = std::minmax(numbers_[a], numbers_[b]);
  const auto own = partners(rarer);
  return first_pair(rarer) + (std::ranges::lower_bound(own, commoner) - own.begin());
}

}  // namespace polya
