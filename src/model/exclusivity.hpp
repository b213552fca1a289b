// How far a word belongs to one topic alone.
#pragma once

#include <numeric>
#include <span>

#include "polya/topics.hpp"

namespace polya {

/// phi_kw / sum_j phi_jw, at a cost that follows the word's entries rather than the topics.
class Exclusivity {
 public:
  explicit Exclusivity(const TopicWords& phi)
      : floors_(phi.floors()), floor_sum_(std::accumulate(floors_.begin(), floors_.end(), 0.0)) {}

  /// sum_j phi_jw, given the word's TopicWords::above_floor.
  double denominator(std::span<const TopicWords::Entry> entries) const {
    double sum = floor_sum_;
    for (const auto& entry : entries) sum += entry.probability - floors_[entry.topic];
    return sum;
  }

 private:
  std::span<const double> floors_;
  double floor_sum_;
};

}  // namespace polya
