// Choosing the vocabulary.
#pragma once

#include <span>
#include <vector>

#include "corpus/census.hpp"
#include "polya/load.hpp"

namespace polya {

/// Limits for raw text of this size. A small corpus needs every word that it has.
Pruning default_pruning(const Census& census);

/// `asked`, with the values of `defaults` where it has none.
Pruning with_defaults(const Pruning& asked, const Pruning& defaults);

/// Removes from `candidates`, which are in rank order, the keys that fail a limit, and says how
/// many tokens each limit cost. `exempt` is sorted. `taken` words count toward max_words already.
std::vector<Dropped> prune(std::vector<KeyId>& candidates, const Census& census,
                           const Pruning& limits, std::span<const KeyId> exempt, std::size_t taken);

}  // namespace polya
