// Counting many values, and picking the largest.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace polya {

/// An item and its score. Of two with one score, the earlier item ranks first.
struct Scored {
  std::size_t item = 0;
  double score = 0;

  bool ranks_before(const Scored& other) const {
    return score != other.score ? score > other.score : item < other.item;
  }
};

/// Keeps the best few of the items that it is offered.
class Best {
 public:
  explicit Best(std::size_t capacity) : capacity_(capacity) {}

  void offer(std::size_t item, double score) {
    const Scored offered{item, score};
    if (heap_.size() == capacity_) {
      if (capacity_ == 0 || !offered.ranks_before(heap_.front())) return;
      std::ranges::pop_heap(heap_, &Scored::ranks_before);
      heap_.pop_back();
    }
    heap_.push_back(offered);
    std::ranges::push_heap(heap_, &Scored::ranks_before);
  }

  /// Best first.
  std::vector<Scored> ranked() const {
    std::vector<Scored> result = heap_;
    std::ranges::sort_heap(result, &Scored::ranks_before);
    return result;
  }

 private:
  std::size_t capacity_;
  std::vector<Scored> heap_;  ///< The worst is at the front.
};

/// The `count` largest values with their positions, largest first.
inline std::vector<Scored> largest(std::span<const double> values, std::size_t count) {
  Best best(count);
  for (std::size_t item = 0; item < values.size(); ++item) best.offer(item, values[item]);
  return best.ranked();
}

/// Calls `visit(value, times)` for each distinct value, rising.
template <typename Value, typename Visit>
void count_values(std::vector<Value> values, const Visit& visit) {
  std::ranges::sort(values);
  for (auto run = values.begin(); run != values.end();) {
    const auto end = std::upper_bound(run, values.end(), *run);
    visit(*run, static_cast<std::uint64_t>(end - run));
    run = end;
  }
}

}  // namespace polya
