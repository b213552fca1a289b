#include "polya/dirichlet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "dirichlet/dirichlet_draw.hpp"
#include "dirichlet/polya_likelihood.hpp"
#include "dirichlet/portable_math.hpp"
#include "polya/error.hpp"
#include "polya/interrupt.hpp"

namespace polya {
namespace {

using Eigen::Index;
using Eigen::VectorXd;

// Eigen's own sum() groups its terms by the processor's vector width.
double sum_in_order(const VectorXd& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

std::span<const double> span_of(const VectorXd& values) {
  return {values.data(), static_cast<std::size_t>(values.size())};
}

void check_size(const VectorXd& values, Index size, const char* name) {
  if (values.size() != size) {
    throw InputError(fmt::format("expected {} {}, one for each component, but got {}", size, name,
                                 values.size()));
  }
}

void check_counts(const VectorXd& counts, Index size) {
  check_size(counts, size, "counts");
  for (const double count : counts) {
    if (!(count >= 0) || count != std::floor(count)) {
      throw InputError(fmt::format("a count must be a whole number of 0 or more, not {}", count));
    }
  }
  if (sum_in_order(counts) > 0x1p53) throw InputError("the counts must sum to at most 2^53");
}

void check_shares(const VectorXd& shares, Index size) {
  check_size(shares, size, "shares");
  for (const double share : shares) {
    if (!(share >= 0)) throw InputError(fmt::format("a share must be 0 or more, not {}", share));
  }
  const double sum = sum_in_order(shares);
  if (std::abs(sum - 1) > 1e-6) throw InputError(fmt::format("the shares sum to {}, not 1", sum));
}

// ln Π x_k^e_k, where 0^0 = 1 and a factor of 0 outweighs an infinite one.
double log_product_of_powers(const VectorXd& x, const VectorXd& exponents) {
  double sum = 0;
  for (Index k = 0; k < x.size(); ++k) {
    if (x[k] == 0 && exponents[k] > 0) return -std::numeric_limits<double>::infinity();
    if (exponents[k] != 0) sum += exponents[k] * portable::log(x[k]);
  }
  return sum;
}

double log_multinomial_coefficient(const VectorXd& counts) {
  double result = portable::lgamma(sum_in_order(counts) + 1);
  for (const double count : counts) result -= portable::lgamma(count + 1);
  return result;
}

ComponentCounts histograms_of(const Eigen::MatrixXd& rows) {
  ComponentCounts counts;
  for (Index k = 0; k < rows.cols(); ++k) {
    CountTally tally;
    for (const double count : rows.col(k)) tally.add(static_cast<std::uint64_t>(count));
    counts.components.push_back(tally.histogram());
  }
  CountTally totals;
  for (const auto& row : rows.rowwise()) totals.add(static_cast<std::uint64_t>(row.sum()));
  counts.row_totals = totals.histogram();
  return counts;
}

bool nearly_equal(const std::vector<double>& a, const std::vector<double>& b) {
  return std::ranges::equal(a, b, [](double x, double y) { return std::abs(x - y) <= 1e-9 * x; });
}

}  // namespace

Dirichlet::Dirichlet(VectorXd alpha)
    : alpha_(std::move(alpha)), concentration_(sum_in_order(alpha_)) {
  if (size() < 2) {
    throw InputError(fmt::format("a Dirichlet needs two or more components, but got {}", size()));
  }
  for (const double value : alpha_) {
    if (!(value >= 1e-100 && value <= 1e100)) {
      throw InputError(fmt::format("alpha must be positive (1e-100 to 1e100), not {}", value));
    }
  }
}

double Dirichlet::log_density(const VectorXd& shares) const {
  check_shares(shares, size());
  double log_normaliser = portable::lgamma(concentration_);
  for (const double value : alpha_) log_normaliser -= portable::lgamma(value);
  return log_normaliser + log_product_of_powers(shares, alpha_.array() - 1);
}

VectorXd Dirichlet::mean() const { return predictive(VectorXd::Zero(size())); }

std::optional<VectorXd> Dirichlet::mode() const {
  if (alpha_.minCoeff() < 1 || alpha_.maxCoeff() == 1) return std::nullopt;
  const VectorXd excess = alpha_.array() - 1;
  return excess / sum_in_order(excess);
}

Eigen::MatrixXd Dirichlet::covariance() const {
  const VectorXd m = mean();
  Eigen::MatrixXd result = -m * m.transpose();
  result.diagonal() += m;
  return result / (concentration_ + 1);
}

Beta Dirichlet::marginal(Index component) const {
  if (component < 0 || component >= size()) {
    throw InputError(fmt::format("no component {}: they run from 0 to {}", component, size() - 1));
  }
  // Subtracting from the concentration would lose the others beside one large value.
  VectorXd others = alpha_;
  others[component] = 0;
  return {alpha_[component], sum_in_order(others)};
}

VectorXd Dirichlet::draw(Rng& rng) const {
  VectorXd shares(size());
  draw_dirichlet(span_of(alpha_), rng, {shares.data(), static_cast<std::size_t>(size())});
  return shares;
}

Dirichlet Dirichlet::posterior(const VectorXd& counts) const {
  check_counts(counts, size());
  return Dirichlet(alpha_ + counts);
}

VectorXd Dirichlet::predictive(const VectorXd& counts) const {
  check_counts(counts, size());
  const double total = sum_in_order(counts);
  return counts.binaryExpr(alpha_, [&](double count, double prior) {
    return polya::predictive(count, prior, total, concentration_);
  });
}

double multinomial_log_pmf(const VectorXd& counts, const VectorXd& shares) {
  check_counts(counts, shares.size());
  check_shares(shares, counts.size());
  return log_multinomial_coefficient(counts) + log_product_of_powers(shares, counts);
}

VectorXd multinomial_mle(const VectorXd& counts) {
  check_counts(counts, counts.size());
  const double total = sum_in_order(counts);
  if (total == 0) throw InputError("there is no maximum-likelihood estimate when every count is 0");
  return counts / total;
}

double polya_sequence_log_probability(const VectorXd& counts, const Dirichlet& prior) {
  check_counts(counts, prior.size());
  return sequence_log_probability(histograms_of(counts.transpose()), span_of(prior.alpha()));
}

double polya_counts_log_probability(const VectorXd& counts, const Dirichlet& prior) {
  const double sequence = polya_sequence_log_probability(counts, prior);
  return sequence + log_multinomial_coefficient(counts);
}

PolyaFit fit_polya(const Eigen::MatrixXd& rows) {
  double coefficients = 0;
  for (const auto& row : rows.rowwise()) {
    check_counts(row, rows.cols());
    coefficients += log_multinomial_coefficient(row);
  }
  const ComponentCounts counts = histograms_of(rows);
  if (counts.row_totals.empty() || counts.row_totals.back().count < 2) {
    throw InputError("fitting alpha needs rows whose counts sum to 2 or more");
  }

  constexpr int kMaxRounds = 2000;
  constexpr int kStepsPerRound = 50;
  std::vector<double> alpha(counts.components.size(), 1);
  bool converged = false;
  for (int round = 0; round < kMaxRounds && !converged; ++round) {
    check_interrupt();
    const auto before = std::exchange(alpha, refit_alpha(counts, alpha, kStepsPerRound));
    converged = nearly_equal(before, alpha);
  }
  return {.prior = Dirichlet(VectorXd::Map(alpha.data(), rows.cols())),
          .log_likelihood = coefficients + sequence_log_probability(counts, alpha),
          .converged = converged && std::ranges::max(alpha) < kMaxPrior};
}

}  // namespace polya
