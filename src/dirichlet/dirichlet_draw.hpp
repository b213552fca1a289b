// Draws from a Dirichlet distribution, with the same bits on every platform.
#pragma once

#include <span>

#include "polya/random.hpp"

namespace polya {

/// Fills `point`, which is as long as `alpha`, with shares that sum to 1, however small alpha is.
void draw_dirichlet(std::span<const double> alpha, Rng& rng, std::span<double> point);

}  // namespace polya
