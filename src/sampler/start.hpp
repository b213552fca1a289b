// The state that a chain starts from.
#pragma once

#include <span>

#include "polya/random.hpp"
#include "sampler/counts.hpp"
#include "sampler/tokens.hpp"

namespace polya::sampler {

/// Sorts the documents into as many clusters as there are topics. Half of the tokens get the topic
/// of their document's cluster, and half that of their word's. `counts`, which must be empty,
/// receives them.
///
/// From uniformly random topics a chain spends most of its sweeps on breaking the symmetry, and on
/// undoing the accidents by which it broke. Two passes of k-means do that at the price of a few.
void start_from_clusters(Tokens& tokens, Counts& counts, std::span<const WordPrior> seeds, Rng rng,
                         const Workers& workers);

}  // namespace polya::sampler
