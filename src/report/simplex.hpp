// Pictures of a Dirichlet density.
#pragma once

#include <optional>
#include <string>

#include "polya/dirichlet.hpp"

namespace polya {

/// An SVG document of the prior and, given counts, the posterior: contours on the simplex for three
/// components, and Beta curves for two. Any other number throws InputError.
std::string density_svg(const Dirichlet& prior, const std::optional<Eigen::VectorXd>& counts = {});

}  // namespace polya
