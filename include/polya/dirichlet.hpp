// The Dirichlet distribution, the multinomial it is conjugate to, and the Polya distribution that
// the two make together. Counts are whole numbers held in doubles, one for each component.
// A bad argument throws InputError.
#pragma once

#include <Eigen/Core>
#include <optional>

#include "polya/beta.hpp"
#include "polya/random.hpp"

namespace polya {

/// Dir(α): a distribution over vectors of shares, which are not negative and sum to 1.
class Dirichlet {
 public:
  /// Takes two or more positive values.
  explicit Dirichlet(Eigen::VectorXd alpha);

  const Eigen::VectorXd& alpha() const { return alpha_; }
  Eigen::Index size() const { return alpha_.size(); }

  /// α₀ = Σ α_k
  double concentration() const { return concentration_; }

  /// ln [Γ(α₀) Π x_k^(α_k - 1) / Γ(α_k)]. It may be infinite where a share is 0.
  double log_density(const Eigen::VectorXd& shares) const;

  /// α_k / α₀
  Eigen::VectorXd mean() const;

  /// (α_k - 1) / (α₀ - K). There is none if some α_k is below 1, or all are 1.
  std::optional<Eigen::VectorXd> mode() const;

  /// (diag(m) - m mᵀ) / (α₀ + 1), where m is the mean.
  Eigen::MatrixXd covariance() const;

  /// The distribution of one share: Beta(α_k, α₀ - α_k).
  Beta marginal(Eigen::Index component) const;

  /// Independent gamma draws, normalised. They stay valid however small α is.
  Eigen::VectorXd draw(Rng& rng) const;

  /// Dir(α + n): what is believed of the shares after seeing the counts.
  Dirichlet posterior(const Eigen::VectorXd& counts) const;

  /// (n_k + α_k) / (N + α₀): the chances of the next draw after seeing the counts.
  Eigen::VectorXd predictive(const Eigen::VectorXd& counts) const;

 private:
  Eigen::VectorXd alpha_;
  double concentration_;
};

/// ln [N! / Π n_k! · Π p_k^n_k]
double multinomial_log_pmf(const Eigen::VectorXd& counts, const Eigen::VectorXd& shares);

/// n_k / N: the shares under which the counts are likeliest.
Eigen::VectorXd multinomial_mle(const Eigen::VectorXd& counts);

/// ln [Γ(α₀) / Γ(α₀ + N) · Π Γ(α_k + n_k) / Γ(α_k)]: the Polya probability of one particular
/// sequence with these counts. LDA's likelihood is made of these.
double polya_sequence_log_probability(const Eigen::VectorXd& counts, const Dirichlet& prior);

/// The Polya (Dirichlet-multinomial) probability of the counts in any order: that of one sequence
/// times the multinomial coefficient N! / Π n_k!.
double polya_counts_log_probability(const Eigen::VectorXd& counts, const Dirichlet& prior);

struct PolyaFit {
  Dirichlet prior;
  double log_likelihood = 0;  ///< Of the rows as counts, with their multinomial coefficients.
  /// False if α was still moving, as when the rows vary no more than one multinomial would. Then
  /// only α's proportions mean something.
  bool converged = false;
};

/// The prior under which the rows of counts are likeliest, by Minka's fixed point.
PolyaFit fit_polya(const Eigen::MatrixXd& rows);

}  // namespace polya
