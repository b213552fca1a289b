// The Polya likelihood of a table of counts whose rows share one prior, and the prior that
// maximises it. Every result has the same bits on every platform.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "dirichlet/count_histogram.hpp"

namespace polya {

/// The posterior predictive: the chance that the next draw is a component which came `count` times
/// in `total` draws. The estimates of φ and θ are this.
constexpr double predictive(double count, double prior, double total, double prior_sum) {
  return (count + prior) / (total + prior_sum);
}

/// Fitted priors stay in this range, even where the likelihood has no maximum.
inline constexpr double kMinPrior = 1e-6;
inline constexpr double kMaxPrior = 1e6;

/// Σ rows · [ln Γ(prior + count) - ln Γ(prior)] over the bins.
double sum_log_rising(const CountHistogram& histogram, double prior);

/// Σ rows · [ψ(prior + count) - ψ(prior)] over the bins.
double sum_digamma_rising(const CountHistogram& histogram, double prior);

/// A table whose components each have a prior of their own: documents × topics.
struct ComponentCounts {
  std::vector<CountHistogram> components;
  CountHistogram row_totals;
};

/// A cell whose prior is beta + weight.
struct SeededCell {
  std::uint64_t count = 0;
  double weight = 0;
};

/// A table whose components all have the prior beta: topics × words.
struct PooledCounts {
  CountHistogram cells;  ///< Of all rows together, without the seeded cells.
  std::vector<std::uint64_t> row_totals;
  std::size_t components = 0;
  std::vector<SeededCell> seeded_cells;
  std::vector<double> extra_mass;  ///< Empty, or for each row the sum of its seeded weights.
};

/// ln of the probability of the rows, each as a sequence: ln p(z | α) and ln p(w | z, β).
double sequence_log_probability(const ComponentCounts& counts, std::span<const double> alpha);
double sequence_log_probability(const PooledCounts& counts, double beta);

/// Takes `steps` steps of Minka's fixed point from the given prior. None lowers the likelihood.
/// A table without a count leaves the prior as it is.
std::vector<double> refit_alpha(const ComponentCounts& counts, std::vector<double> alpha,
                                int steps);
double refit_beta(const PooledCounts& counts, double beta, int steps);

}  // namespace polya
