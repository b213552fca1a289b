// The geometry of a Dirichlet density, apart from how it is drawn.
#pragma once

#include <vector>

#include "polya/dirichlet.hpp"

namespace polya {

using Polyline = std::vector<Eigen::Vector2d>;

/// Where three shares lie in a triangle with sides of 1, with y pointing down: the first component
/// at the top, the second at the lower left and the third at the lower right.
Eigen::Vector2d simplex_position(const Eigen::Vector3d& shares);

/// For each of `levels`, polygons that together cover the part of that triangle where the density
/// of three components is at least this multiple of the uniform one.
std::vector<std::vector<Polyline>> dense_regions(const Dirichlet& dirichlet,
                                                 const std::vector<double>& levels);

/// Points (x, density at x) for the first of two components.
Polyline density_curve(const Dirichlet& dirichlet);

/// The line without those points that lie within `tolerance` of what is left (Douglas-Peucker).
Polyline simplified(const Polyline& line, double tolerance);

}  // namespace polya
