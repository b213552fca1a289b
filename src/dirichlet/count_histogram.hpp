// How many rows of a table have each count: all that the Polya likelihood needs of the table.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace polya {

struct CountBin {
  std::uint64_t count = 0;
  std::uint64_t rows = 0;

  bool operator==(const CountBin&) const = default;
};

/// Bins in order of rising count. A count of zero adds nothing to any sum and may be left out.
using CountHistogram = std::vector<CountBin>;

/// Collects a CountHistogram from counts in any order.
class CountTally {
 public:
  void add(std::uint64_t count, std::uint64_t rows = 1) {
    if (count < small_.size()) {
      small_[count] += rows;
    } else {
      add_beyond(count, rows);
    }
  }

  /// Adds the bins of another tally, such as another thread's or another machine's.
  void add(const CountHistogram& histogram);

  CountHistogram histogram() const;

 private:
  void add_beyond(std::uint64_t count, std::uint64_t rows);

  std::vector<std::uint64_t> small_;  // Indexed by count.
  std::map<std::uint64_t, std::uint64_t> large_;
};

}  // namespace polya
