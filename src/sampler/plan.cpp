#include "sampler/plan.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "dirichlet/portable_math.hpp"

namespace polya::sampler {
namespace {

// Shares of the sweeps.
constexpr double kAlphaFrom = 0.05;
constexpr double kHotUntil = 0.3;
constexpr double kRepairUntil = 0.5;
constexpr double kColdFrom = 0.6;

constexpr int kRefitEvery = 5;
constexpr int kMinkaSteps = 5;

}  // namespace

int default_sweeps(std::uint64_t tokens) {
  // A larger corpus needs fewer sweeps: 400 at a million tokens, and half as many at 16 million.
  const double sweeps = 400 / std::sqrt(std::sqrt(static_cast<double>(tokens + 1) / 1e6));
  return static_cast<int>(std::lround(std::clamp(sweeps, 150.0, 600.0) / 50)) * 50;
}

bool has_settled(std::span<const CurvePoint> curve) {
  // The last tenth of the curve against the tenth before it.
  const std::size_t tenth = std::max<std::size_t>(1, curve.size() / 10);
  if (curve.size() < 4) return false;
  const auto mean = [&](std::span<const CurvePoint> points) {
    double sum = 0;
    for (const CurvePoint& point : points) sum += point.log_likelihood_per_token;
    return sum / static_cast<double>(tenth);
  };
  const double last = mean(curve.last(tenth));
  return last - mean(curve.last(2 * tenth).first(tenth)) <= 0.002 * std::abs(last);
}

double Plan::heat(int sweep) const {
  if (fixed_priors || !warm_up) return 0;
  const double progress = static_cast<double>(sweep) / sweeps;
  return std::clamp((kColdFrom - progress) / (kColdFrom - kHotUntil), 0.0, 1.0);
}

Power Plan::power(int sweep) const {
  // The temperature: more topics melt at a lower one.
  const double hottest = 1 + 0.7 / portable::log(std::max(static_cast<double>(topics), 5.0));
  const double exponent = portable::exp(-heat(sweep) * portable::log(hottest));
  return {static_cast<std::uint32_t>(std::lround(exponent * Power::kOne))};
}

bool Plan::measures(int sweep) const {
  const int every = fixed_priors ? std::max(10, sweeps / 100) : kRefitEvery;
  return sweep == sweeps || sweep % every == 0;
}

void Plan::refit(Priors& priors, const Tallies& tallies, int sweep) const {
  if (fixed_priors) return;
  priors.beta = refit_beta(tallies.topics, priors.beta, kMinkaSteps);
  if (warm_up && sweep < kAlphaFrom * sweeps) return;
  priors.alpha = refit_alpha(tallies.documents, priors.alpha, kMinkaSteps);
  if (heat(sweep) == 0) return;
  // Heat flattens the documents' shares, and on short texts alpha would run away with that. Nor may
  // a small topic starve before it has had the chance to find a theme.
  const double sum = std::accumulate(priors.alpha.begin(), priors.alpha.end(), 0.0);
  const double least = 0.5 * heat(sweep) * sum / static_cast<double>(topics);
  const double scale =
      std::min(1.0, std::min(0.1 * static_cast<double>(topics), 0.2 * mean_length) / sum);
  for (double& alpha : priors.alpha) alpha = std::max(kMinPrior, std::max(alpha, least) * scale);
}

bool Plan::repairs(int sweep) const {
  return heat(sweep) > 0 && sweep <= kRepairUntil * sweeps &&
         sweep % std::max(15, sweeps / 10) == 0;
}

bool Plan::averages(int sweep) const {
  if (fixed_priors) return sweep == sweeps;
  // Some forty samples at most, ending with the last sweep.
  const int every = std::max(2, sweeps / 100);
  return sweep > kColdFrom * sweeps && (sweeps - sweep) % every == 0;
}

}  // namespace polya::sampler
