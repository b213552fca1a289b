#include "evaluate/window_counts.hpp"

#include <algorithm>

namespace polya {

WindowCounts::WindowCounts(const TopWordIndex& index, std::size_t words)
    : index_(&index),
      words_(words),
      covered_until_(index.topics() * words),
      together_(index.topics() * words * words) {}

// A token lies in a run of consecutive windows. Those that did not yet hold its word are counted,
// alone and with each word that covers them already, so the cost does not depend on the window.
void WindowCounts::add(std::span<const WordId> document, std::size_t window) {
  const auto size = static_cast<std::int64_t>(std::min(window, document.size()));
  const std::int64_t first = windows_;
  windows_ += static_cast<std::int64_t>(document.size()) - size + 1;
  const std::size_t words = words_;
  std::int64_t next = first;
  for (const WordId word : document) {
    ++next;
    const std::int64_t end = std::min(next, windows_);
    for (const auto& place : index_->places(word)) {
      std::int64_t* const covered = &covered_until_[place.topic * words];
      const std::int64_t begin = std::max({first, next - size, covered[place.rank]});
      if (begin == end) continue;
      covered[place.rank] = end;
      std::int64_t* const row = &together_[(place.topic * words + place.rank) * words];
      for (std::size_t j = 0; j < words; ++j) row[j] += std::max(covered[j], begin) - begin;
    }
  }
}

void WindowCounts::add(const WindowCounts& other) {
  windows_ += other.windows_;
  for (std::size_t i = 0; i < together_.size(); ++i) together_[i] += other.together_[i];
}

double WindowCounts::probability(std::size_t topic, std::size_t i, std::size_t j) const {
  const auto joined = [&](std::size_t later, std::size_t earlier) {
    return together_[(topic * words_ + later) * words_ + earlier];
  };
  const std::int64_t windows = i == j ? joined(i, i) : joined(i, j) + joined(j, i);
  return windows == 0 ? 0 : static_cast<double>(windows) / static_cast<double>(windows_);
}

}  // namespace polya
