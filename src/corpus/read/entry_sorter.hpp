// Putting the entries of a matrix in the order of its rows, in bounded memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <queue>
#include <utility>
#include <vector>

#include "corpus/spool.hpp"
#include "polya/ids.hpp"

namespace polya {

struct MatrixEntry {
  std::uint32_t row = 0;
  WordId word = 0;
  std::uint32_t count = 0;
};

/// A merge sort: runs of entries are sorted and put aside, then read back side by side.
class EntrySorter {
 public:
  explicit EntrySorter(std::size_t run_length = 1 << 19) : run_length_(run_length) {}

  void add(MatrixEntry entry);

  /// The entries by rising row. Nothing may be added after the first call.
  std::optional<MatrixEntry> next();

 private:
  /// Its next entries are in `ahead`, last first, and the rest at [begin, end) of the spool.
  struct Run {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
    std::vector<MatrixEntry> ahead;
  };
  using Head = std::pair<std::uint32_t, std::size_t>;  // A run's next row, and the run.

  void end_run();
  void read_ahead(Run& run) const;

  std::size_t run_length_;
  std::vector<MatrixEntry> unsorted_;
  Spool spool_;
  std::vector<Run> runs_;
  std::priority_queue<Head, std::vector<Head>, std::greater<>> heads_;
};

}  // namespace polya
