// polya train, for a program that has other ranks to help it.
#pragma once

#include "sampler/ranks.hpp"

namespace polya::cli {

/// For rank 0, before it runs the command. The others must be in sampler::assist().
void train_with(sampler::Ranks& ranks);

}  // namespace polya::cli
