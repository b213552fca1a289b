// phi as a floor for each topic plus a sparse excess for each word.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "polya/topics.hpp"

namespace polya {

/// phi_kw = floors[k] + the excess of (w, k), which is zero for most pairs.
class SparsePhi {
 public:
  struct Entry {
    float excess = 0;
    TopicId topic = 0;
  };

  explicit SparsePhi(const TopicWords& phi) : floors_(phi.floors()) {
    std::vector<TopicWords::Entry> row;
    for (WordId word = 0; word < phi.words(); ++word) {
      phi.above_floor(word, row);
      for (const auto& [topic, probability] : row) {
        entries_.push_back({static_cast<float>(probability - floors_[topic]), topic});
      }
      offsets_.push_back(entries_.size());
    }
  }

  const std::vector<double>& floors() const { return floors_; }

  std::span<const Entry> operator[](WordId word) const {
    return std::span(entries_).subspan(offsets_[word], offsets_[word + 1] - offsets_[word]);
  }

 private:
  std::vector<double> floors_;
  std::vector<std::size_t> offsets_{0};
  std::vector<Entry> entries_;
};

}  // namespace polya
