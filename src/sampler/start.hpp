// The state that a chain starts from.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "polya/priors.hpp"
#include "polya/random.hpp"
#include "sampler/tokens.hpp"
#include "support/workers.hpp"

namespace polya::sampler {

/// Sorts the words into as many clusters as there are topics. A third of the tokens get the topic
/// of their word's cluster, and the rest one that is typical of their document.
///
/// From uniformly random topics a chain spends most of its sweeps on breaking the symmetry, and on
/// undoing the accidents by which it broke. k-means does that at the price of a few. Clusters of
/// documents would serve too, but where topics are many they become topics of one document each.
void start_from_clusters(Tokens& tokens, std::size_t topics, std::span<const WordPrior> seeds,
                         Rng rng, const Workers& workers);

/// The memory that this takes, roughly.
std::uint64_t start_bytes(const Share& share);

}  // namespace polya::sampler
