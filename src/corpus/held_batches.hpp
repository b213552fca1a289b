// Batches that are put aside until the last has shown which columns there are.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "corpus/spool.hpp"
#include "polya/encoder.hpp"

namespace polya {

class HeldBatches {
 public:
  void add(const Batch& batch);

  /// Gives the batches back in order, each with the columns of the last.
  void for_each(const std::function<void(Batch&)>& visit) const;

 private:
  Spool spool_;
  std::vector<std::size_t> sizes_;
  DocumentTable columns_;
};

}  // namespace polya
