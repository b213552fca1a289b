// A sequence with counts n_k has the probability
//
//   Γ(Σα) / Γ(Σα + Σn) · Π_k Γ(α_k + n_k) / Γ(α_k).
//
// Its log is a term for the cells less a term for the total. Minka's fixed point ("Estimating a
// Dirichlet distribution", 2000) multiplies a prior by the ratio of those terms' derivatives.
#include "dirichlet/polya_likelihood.hpp"

#include <algorithm>
#include <numeric>

#include "dirichlet/portable_math.hpp"

namespace polya {
namespace {

// portable::log_rising or portable::digamma_rising.
using Rising = double (*)(double, std::uint64_t);

// Each bin carries on from the last, so that neighbouring counts cost one term each.
double sum_over(const CountHistogram& histogram, double prior, Rising rising) {
  double sum = 0;
  double term = 0;
  std::uint64_t reached = 0;
  for (const auto& [count, rows] : histogram) {
    term += rising(prior + static_cast<double>(reached), count - reached);
    reached = count;
    sum += static_cast<double>(rows) * term;
  }
  return sum;
}

double sum_over_cells(const PooledCounts& counts, double beta, Rising rising) {
  double sum = sum_over(counts.cells, beta, rising);
  for (const auto& [count, weight] : counts.seeded_cells) sum += rising(beta + weight, count);
  return sum;
}

double sum_over_totals(const PooledCounts& counts, double beta, Rising rising) {
  const double mass = static_cast<double>(counts.components) * beta;
  double sum = 0;
  for (std::size_t row = 0; row < counts.row_totals.size(); ++row) {
    const double extra = counts.extra_mass.empty() ? 0 : counts.extra_mass[row];
    sum += rising(mass + extra, counts.row_totals[row]);
  }
  return sum;
}

double sum_in_order(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

double minka_step(double prior, double cells, double totals) {
  return totals > 0 ? std::clamp(prior * cells / totals, kMinPrior, kMaxPrior) : prior;
}

}  // namespace

double sum_log_rising(const CountHistogram& histogram, double prior) {
  return sum_over(histogram, prior, portable::log_rising);
}

double sum_digamma_rising(const CountHistogram& histogram, double prior) {
  return sum_over(histogram, prior, portable::digamma_rising);
}

double sequence_log_probability(const ComponentCounts& counts, std::span<const double> alpha) {
  double cells = 0;
  for (std::size_t k = 0; k < alpha.size(); ++k) {
    cells += sum_log_rising(counts.components[k], alpha[k]);
  }
  return cells - sum_log_rising(counts.row_totals, sum_in_order(alpha));
}

double sequence_log_probability(const PooledCounts& counts, double beta) {
  return sum_over_cells(counts, beta, portable::log_rising) -
         sum_over_totals(counts, beta, portable::log_rising);
}

std::vector<double> refit_alpha(const ComponentCounts& counts, std::vector<double> alpha,
                                int steps) {
  for (int step = 0; step < steps; ++step) {
    const double totals = sum_digamma_rising(counts.row_totals, sum_in_order(alpha));
    for (std::size_t k = 0; k < alpha.size(); ++k) {
      alpha[k] = minka_step(alpha[k], sum_digamma_rising(counts.components[k], alpha[k]), totals);
    }
  }
  return alpha;
}

double refit_beta(const PooledCounts& counts, double beta, int steps) {
  const auto components = static_cast<double>(counts.components);
  for (int step = 0; step < steps; ++step) {
    beta = minka_step(beta, sum_over_cells(counts, beta, portable::digamma_rising),
                      components * sum_over_totals(counts, beta, portable::digamma_rising));
  }
  return beta;
}

}  // namespace polya
