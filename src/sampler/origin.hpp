// Going on from a finished job.
#pragma once

#include "polya/train.hpp"
#include "sampler/dealer.hpp"

namespace polya::sampler {

/// A topic for every token of the corpus: the origin's own where it has one, and otherwise a draw
/// from θ_dk · φ_kw under its model, or from θ_dk alone for a word that is new.
TopicSource continue_assignments(const Origin& origin, const Corpus& outline, Rng rng, int threads);

}  // namespace polya::sampler
