// The one move that Gibbs sampling cannot make by itself.
#pragma once

#include <cstddef>
#include <cstdint>

#include "polya/priors.hpp"
#include "polya/random.hpp"
#include "sampler/tokens.hpp"
#include "support/workers.hpp"

namespace polya::sampler {

/// A chain can stick with two themes in one topic while another theme is split, or a topic is
/// empty. This merges two topics and splits a third wherever that clearly raises ln p(w | z),
/// and shares alpha out to match. A seeded topic may only gain.
void split_and_merge(Tokens& tokens, Priors& priors, Rng rng, const Workers& workers);

/// About the memory that it takes.
std::uint64_t split_and_merge_bytes(const Share& share, std::size_t topics);

}  // namespace polya::sampler
