// The simplex is swept by the shares (u, (1 - u) v, (1 - u)(1 - v)). The density is then a function
// of u times v^(α_1 - 1) (1 - v)^(α_2 - 1), which turns at most once, at the same v for every u. On
// either side of that turn a contour is a single curve v(u), and bisection finds it.
#include "report/simplex_shapes.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>
#include <utility>

namespace polya {
namespace {

using Eigen::Vector2d;
using Eigen::Vector3d;

// The density may be infinite on the boundary itself.
constexpr double kInset = 1e-7;

// Even steps, and more where the mass is, so that a narrow peak is not missed.
std::vector<double> sample_points(const Beta& beta) {
  constexpr int kSteps = 400;
  const double reach = 8 * std::sqrt(beta.mean() * (1 - beta.mean()) / (beta.a() + beta.b() + 1));
  std::vector<double> points;
  for (int step = 0; step <= kSteps; ++step) {
    const double part = static_cast<double>(step) / kSteps;
    for (const double x : {part, beta.mean() + reach * (2 * part - 1)}) {
      points.push_back(std::clamp(x, kInset, 1 - kInset));
    }
  }
  std::ranges::sort(points);
  points.erase(std::unique(points.begin(), points.end()), points.end());
  return points;
}

Vector3d shares_at(double u, double v) { return {u, (1 - u) * v, (1 - u) * (1 - v)}; }

double turning_point(const Dirichlet& dirichlet) {
  const double left = dirichlet.alpha()[1] - 1;
  const double right = dirichlet.alpha()[2] - 1;
  return left * right > 0 ? std::clamp(left / (left + right), kInset, 1 - kInset) : 0.5;
}

// The polygon between the line v = dense and the contour, which lies towards v = thin.
Polyline dense_side(const Dirichlet& dirichlet, const std::vector<double>& rows, double log_level,
                    double dense, double thin) {
  constexpr int kBisections = 16;
  const auto log_density = [&](double u, double v) {
    return dirichlet.log_density(shares_at(u, v));
  };
  if (log_density(0.5, dense) < log_density(0.5, thin)) std::swap(dense, thin);

  Polyline polygon{simplex_position(shares_at(0, dense))};
  for (const double u : rows) {
    double inside = log_density(u, thin) >= log_level ? thin : dense;
    double outside = log_density(u, dense) >= log_level ? thin : dense;
    for (int step = 0; step < kBisections && inside != outside; ++step) {
      const double middle = (inside + outside) / 2;
      (log_density(u, middle) >= log_level ? inside : outside) = middle;
    }
    polygon.push_back(simplex_position(shares_at(u, inside)));
  }
  return polygon;
}

double distance_to_segment(const Vector2d& point, const Vector2d& start, const Vector2d& end) {
  const Vector2d along = end - start;
  const double part = along.isZero(0) ? 0 : (point - start).dot(along) / along.squaredNorm();
  return (start + std::clamp(part, 0.0, 1.0) * along - point).norm();
}

// Appends what is kept of the line after its first point.
void append_simplified(std::span<const Vector2d> line, double tolerance, Polyline& kept) {
  const auto distance = [&](const Vector2d& point) {
    return distance_to_segment(point, line.front(), line.back());
  };
  const auto farthest = std::ranges::max_element(line, {}, distance);
  if (distance(*farthest) <= tolerance) {
    kept.push_back(line.back());
  } else {
    append_simplified({line.begin(), farthest + 1}, tolerance, kept);
    append_simplified({farthest, line.end()}, tolerance, kept);
  }
}

}  // namespace

Vector2d simplex_position(const Vector3d& shares) {
  return {shares[0] / 2 + shares[2], (1 - shares[0]) * std::numbers::sqrt3 / 2};
}

std::vector<std::vector<Polyline>> dense_regions(const Dirichlet& dirichlet,
                                                 const std::vector<double>& levels) {
  const std::vector<double> rows = sample_points(dirichlet.marginal(0));
  const double turn = turning_point(dirichlet);
  std::vector<std::vector<Polyline>> regions;
  for (const double level : levels) {
    // The uniform density is 2. The margin keeps it clear of rounding at the level 1.
    const double log_level = std::log(2 * level) - 1e-9;
    regions.push_back({dense_side(dirichlet, rows, log_level, turn, kInset),
                       dense_side(dirichlet, rows, log_level, turn, 1 - kInset)});
  }
  return regions;
}

Polyline density_curve(const Dirichlet& dirichlet) {
  Polyline curve;
  for (const double x : sample_points(dirichlet.marginal(0))) {
    curve.emplace_back(x, std::exp(dirichlet.log_density(Vector2d(x, 1 - x))));
  }
  return curve;
}

Polyline simplified(const Polyline& line, double tolerance) {
  Polyline kept{line.front()};
  append_simplified(line, tolerance, kept);
  return kept;
}

}  // namespace polya
