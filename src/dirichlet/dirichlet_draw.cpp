#include "dirichlet/dirichlet_draw.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "dirichlet/portable_math.hpp"

namespace polya {
namespace {

double draw_log_uniform(Rng& rng) { return portable::log(1 - rng.uniform()); }

// Marsaglia's polar method. IEEE 754 fixes every bit of a square root.
double draw_normal(Rng& rng) {
  while (true) {
    const double x = 2 * rng.uniform() - 1;
    const double y = 2 * rng.uniform() - 1;
    const double s = x * x + y * y;
    if (s > 0 && s < 1) return x * std::sqrt(-2 * portable::log(s) / s);
  }
}

// The log of a Gamma(shape, 1) draw, by Marsaglia and Tsang (2000). At a shape of 1e-4 the draw
// itself is usually below the smallest double.
double draw_log_gamma(double shape, Rng& rng) {
  // Gamma(a) = Gamma(a + 1) · U^(1/a)
  const double log_scale = shape < 1 ? draw_log_uniform(rng) / shape : 0;
  const double d = (shape < 1 ? shape + 1 : shape) - 1.0 / 3;
  const double c = 1 / std::sqrt(9 * d);
  while (true) {
    const double x = draw_normal(rng);
    const double root = 1 + c * x;
    if (root <= 0) continue;
    const double v = root * root * root;
    if (draw_log_uniform(rng) < x * x / 2 + d * (1 - v + portable::log(v))) {
      return portable::log(d * v) + log_scale;
    }
  }
}

}  // namespace

void draw_dirichlet(std::span<const double> alpha, Rng& rng, std::span<double> point) {
  for (std::size_t k = 0; k < alpha.size(); ++k) point[k] = draw_log_gamma(alpha[k], rng);
  const double largest = *std::max_element(point.begin(), point.end());
  for (double& share : point) share = portable::exp(share - largest);
  const double sum = std::accumulate(point.begin(), point.end(), 0.0);
  for (double& share : point) share /= sum;
}

}  // namespace polya
