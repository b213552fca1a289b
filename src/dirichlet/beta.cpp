#include "polya/beta.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <boost/math/special_functions/beta.hpp>
#include <cmath>
#include <cstdint>

#include "polya/error.hpp"

namespace polya {
namespace {

// By default Boost works in long double, which is slow and differs between processors.
using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

// Boost's continued fraction has no limit on its length, which grows with the lesser parameter.
// From here on, the normal distribution is within 2e-6 of the Beta.
constexpr double kNormalFrom = 1e10;

}  // namespace

Beta::Beta(double a, double b) : a_(a), b_(b) {
  if (!(a > 0 && b > 0 && std::isfinite(a + b))) {
    throw InputError(fmt::format("Beta({}, {}) needs two positive, finite parameters", a, b));
  }
}

double Beta::cdf(double x) const {
  if (std::isnan(x)) return x;
  if (std::min(a_, b_) > kNormalFrom) {
    const double sum = a_ + b_;
    const double variance = (a_ / sum) * (b_ / sum) / (sum + 1);
    return std::erfc((a_ / sum - x) / std::sqrt(2 * variance)) / 2;
  }
  return boost::math::ibeta(a_, b_, std::clamp(x, 0.0, 1.0), InDoubles());
}

double Beta::quantile(double probability) const {
  if (!(probability >= 0 && probability <= 1)) {
    throw InputError(fmt::format("a probability lies between 0 and 1, but got {}", probability));
  }
  if (probability == 0 || probability == 1) return probability;
  // Bisection over the doubles, which are ordered as their bits are. Newton's method fails at the
  // tiny parameters that topic models have, where the quantile can be 1e-200.
  std::uint64_t below = 0;
  auto above = std::bit_cast<std::uint64_t>(1.0);
  while (above - below > 1) {
    const std::uint64_t middle = below + (above - below) / 2;
    (cdf(std::bit_cast<double>(middle)) < probability ? below : above) = middle;
  }
  return below == 0 ? 0 : std::bit_cast<double>(above);
}

Interval Beta::interval(double level) const {
  if (!(level > 0 && level < 1)) {
    throw InputError(
        fmt::format("the level must lie between 0 and 1, such as 0.95, not {}", level));
  }
  return {quantile((1 - level) / 2), quantile((1 + level) / 2)};
}

}  // namespace polya
