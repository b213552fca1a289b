// The terms of a whole input, put aside until the vocabulary is settled.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "corpus/spool.hpp"
#include "corpus/words/terms.hpp"
#include "support/workers.hpp"

namespace polya {

class StagedRows {
 public:
  using Visitor = std::function<void(std::size_t row, std::span<const TermId>)>;

  std::size_t size() const { return offsets_.size() - 1; }

  void add(std::span<const TermId> terms);

  /// Sets rows aside from what for_each_training visits. They are rising row numbers.
  void hold_out(std::span<const std::size_t> rows);
  bool is_held_out(std::size_t row) const { return !held_out_.empty() && held_out_[row]; }

  void for_each(const Visitor& visit) const;
  void for_each_training(const Visitor& visit) const;

  /// Calls `convert(row, terms, numbers, worker)` on any of the workers, to replace `numbers`, and
  /// then `visit(row, numbers)` in order and on this thread.
  using Converter = std::function<void(std::size_t row, std::span<const TermId>,
                                       std::vector<std::uint32_t>&, int worker)>;
  void for_each_converted(const Workers& workers, const Converter& convert,
                          const Visitor& visit) const;

  /// Visits at most about `rows` training rows, spread over the whole input.
  void sample_training(std::size_t rows, const Visitor& visit) const;

 private:
  /// The row after the last of those from `first` on that are read at once.
  std::size_t end_of_block(std::size_t first) const;

  /// Reads the rows from `first` to before `last` into `terms`, and visits each.
  void read(std::size_t first, std::size_t last, std::vector<TermId>& terms,
            const Visitor& visit) const;

  Spool spool_;
  std::vector<std::uint64_t> offsets_{0};  // In terms.
  std::vector<bool> held_out_;
};

}  // namespace polya
