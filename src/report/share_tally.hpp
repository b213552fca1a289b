// The mean topic shares of groups of sources, gathered in one pass.
#pragma once

#include <cstddef>

#include "polya/shares.hpp"
#include "report/metadata_column.hpp"
#include "report/mixture.hpp"

namespace polya {

class ShareTally {
 public:
  /// Throws InputError if there are too many groups to hold.
  ShareTally(Grouping grouping, std::size_t topics);

  void add(std::size_t source, const Mixture& mixture);

  /// Groups without a document are left out.
  Shares finish() &&;

 private:
  Grouping grouping_;  ///< Until finish(), `margin` holds sums of squared deviations.
};

}  // namespace polya
