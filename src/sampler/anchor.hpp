// Keeping seeded topics on their themes.
#pragma once

#include "polya/priors.hpp"
#include "sampler/tokens.hpp"

namespace polya::sampler {

/// A seed word's prior bends a topic, but cannot pull a whole theme out of another. Where a theme
/// has formed elsewhere, this exchanges the two topics' numbers.
void anchor_seeded_topics(Tokens& tokens, Priors& priors);

}  // namespace polya::sampler
