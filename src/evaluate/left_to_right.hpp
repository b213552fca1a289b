// The left-to-right estimate of a document's probability (Wallach et al. 2009, algorithm 3).
#pragma once

#include <span>

#include "polya/ids.hpp"
#include "polya/random.hpp"
#include "polya/topics.hpp"

namespace polya {

/// sum_n ln p(w_n | w_1 .. w_n-1), each term averaged over independent particles.
double left_to_right(const TopicWords& phi, std::span<const double> alpha,
                     std::span<const WordId> document, int particles, Rng rng);

}  // namespace polya
