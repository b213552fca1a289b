#include "dirichlet/count_histogram.hpp"

namespace polya {

void CountTally::add(const CountHistogram& histogram) {
  for (const auto& [count, rows] : histogram) add(count, rows);
}

void CountTally::add_beyond(std::uint64_t count, std::uint64_t rows) {
  // Training keeps a tally for each of thousands of topics, so the array must stay small.
  constexpr std::uint64_t kSmallCounts = 512;
  if (count < kSmallCounts) {
    small_.resize(count + 1);
    small_[count] = rows;
  } else {
    large_[count] += rows;
  }
}

CountHistogram CountTally::histogram() const {
  CountHistogram bins;
  for (std::uint64_t count = 1; count < small_.size(); ++count) {
    if (small_[count] > 0) bins.push_back({count, small_[count]});
  }
  for (const auto& [count, rows] : large_) bins.push_back({count, rows});
  return bins;
}

}  // namespace polya
