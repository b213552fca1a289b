// Reference values are those of scipy.stats.
#include "polya/dirichlet.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "catch.hpp"
#include "polya/error.hpp"

namespace polya {
namespace {

using Eigen::VectorXd;

VectorXd of(std::initializer_list<double> values) {
  return VectorXd::Map(values.begin(), static_cast<Eigen::Index>(values.size()));
}

Approx precisely(double value) { return Approx(value).epsilon(1e-11); }

TEST_CASE("densities and moments equal SciPy's") {
  const Dirichlet prior(of({0.5, 2, 3.5}));
  const VectorXd shares = of({0.2, 0.3, 0.5});
  const VectorXd counts = of({3, 0, 7});
  CHECK(prior.log_density(shares) == precisely(0.8820313980015224));
  CHECK(prior.mean().isApprox(of({0.5, 2, 3.5}) / 6));
  CHECK(prior.covariance()(1, 1) == precisely(0.031746031746031744));
  CHECK(prior.covariance()(0, 2) == precisely(-0.006944444444444445));
  CHECK(multinomial_log_pmf(counts, shares) == precisely(-4.892852258439872));
  CHECK(polya_counts_log_probability(counts, prior) == precisely(-4.9560276217977375));
  CHECK(multinomial_mle(counts) == of({0.3, 0, 0.7}));
}

TEST_CASE("Beta marginals equal SciPy's, also at a topic model's parameters") {
  const Beta marginal = Dirichlet(of({0.5, 2, 3.5})).marginal(1);
  CHECK(marginal.cdf(0.3) == precisely(0.47178));
  CHECK(marginal.interval().low == precisely(0.05274495052631693));
  CHECK(marginal.interval().high == precisely(0.7164179361180895));
  CHECK(Beta(0.01, 5000).interval().low == Approx(7.046069543769555e-165));
  CHECK(Beta(0.01, 5000).interval().high == Approx(9.428480645451732e-06));
  CHECK(Beta(40000.01, 2e6).interval(0.9).low == precisely(0.019448444809859675));
  CHECK(Beta(1e-6, 1e9).interval().high == 0);
  // Past 1e10 it is taken to be normal. Without that, the last of these would never end.
  const double one_deviation_up = 0.25 + std::sqrt(0.25 * 0.75 / 4e10);
  for (const double a : {1e10 - 1, 1e10 + 1}) {
    CHECK(Beta(a, 3 * a).cdf(one_deviation_up) == Approx(0.8413447).margin(1e-5));
  }
  CHECK(Beta(1e40, 3e40).interval().low == precisely(0.25));
}

TEST_CASE("the mode exists only where the density has one finite peak") {
  CHECK(Dirichlet(of({1, 2, 4})).mode() == of({0, 0.25, 0.75}));
  CHECK_FALSE(Dirichlet(of({1, 1, 1})).mode());
  CHECK_FALSE(Dirichlet(of({0.9, 5})).mode());
}

TEST_CASE("a share of zero has a density and a probability") {
  CHECK(Dirichlet(of({1, 2})).log_density(of({0, 1})) == precisely(std::log(2)));
  CHECK(Dirichlet(of({2, 2})).log_density(of({0, 1})) == -INFINITY);
  CHECK(Dirichlet(of({0.5, 2})).log_density(of({0, 1})) == INFINITY);
  CHECK(multinomial_log_pmf(of({0, 4}), of({0, 1})) == 0);
  CHECK(multinomial_log_pmf(of({1, 4}), of({0, 1})) == -INFINITY);
}

TEST_CASE("the count form sums to 1") {
  const Dirichlet prior(of({1e-4, 0.7, 30}));
  double sum = 0;
  for (int a = 0; a <= 12; ++a) {
    for (int b = 0; a + b <= 12; ++b) {
      sum += std::exp(polya_counts_log_probability(of({1.0 * a, 1.0 * b, 12.0 - a - b}), prior));
    }
  }
  CHECK(sum == precisely(1));
}

TEST_CASE("chained predictives and Bayes' rule both give the sequence form") {
  const Dirichlet prior(of({0.1, 2, 0.6}));
  const VectorXd shares = of({0.2, 0.3, 0.5});
  VectorXd counts = VectorXd::Zero(3);
  double chained = 0;
  double likelihood = 0;
  for (const int next : {2, 0, 2, 2, 1, 0, 2}) {
    chained += std::log(prior.predictive(counts)[next]);
    likelihood += std::log(shares[next]);
    ++counts[next];
  }
  CHECK(polya_sequence_log_probability(counts, prior) == precisely(chained));
  CHECK(likelihood + prior.log_density(shares) - prior.posterior(counts).log_density(shares) ==
        precisely(chained));
}

TEST_CASE("draws follow their Beta marginal") {
  const Dirichlet dirichlet(GENERATE(of({0.2, 0.5, 1}), of({1, 1}), of({300, 7, 0.01})));
  constexpr int kDraws = 4000;
  Rng rng(3);
  std::vector<double> ranks(kDraws);
  for (double& rank : ranks) rank = dirichlet.marginal(0).cdf(dirichlet.draw(rng)[0]);
  std::sort(ranks.begin(), ranks.end());
  double distance = 0;
  for (int i = 0; i < kDraws; ++i) {
    distance = std::max(distance, std::abs(ranks[i] - (i + 0.5) / kDraws));
  }
  CHECK(distance < 1.95 / std::sqrt(kDraws));  // Kolmogorov-Smirnov at p = 0.001.
}

TEST_CASE("draws stay on the simplex, with the right mean, at a tiny alpha") {
  const Dirichlet dirichlet(of({1e-4, 1e-4, 2e-4}));
  Rng rng(4);
  double last = 0;
  for (int i = 0; i < 4000; ++i) {
    const VectorXd shares = dirichlet.draw(rng);
    REQUIRE(shares.minCoeff() >= 0);
    REQUIRE(shares.sum() == precisely(1));
    last += shares[2];
  }
  CHECK(last / 4000 == Approx(0.5).margin(0.03));
}

TEST_CASE("the fitted prior is the maximum that SciPy's optimiser finds") {
  const PolyaFit fit =
      fit_polya(Eigen::MatrixXd{{5, 0, 1}, {0, 7, 2}, {3, 3, 3}, {9, 1, 0}, {0, 2, 8}, {1, 1, 0}});
  CHECK(fit.converged);
  CHECK(fit.prior.alpha().isApprox(of({0.66162117, 0.69403421, 0.58036469}), 1e-6));
  CHECK(fit.log_likelihood == precisely(-21.20204071339222));
  CHECK_FALSE(fit_polya(Eigen::MatrixXd{{5, 5}, {5, 5}}).converged);
}

TEST_CASE("bad arguments are named") {
  const Dirichlet prior(of({1, 2}));
  CHECK_THROWS_WITH(Dirichlet(of({1})), ContainsSubstring("two or more"));
  CHECK_THROWS_WITH(Dirichlet(of({1, 0})), ContainsSubstring("positive"));
  CHECK_THROWS_AS(Dirichlet(of({1, NAN})), InputError);
  CHECK_THROWS_WITH(prior.posterior(of({1, 2, 3})), ContainsSubstring("expected 2 counts"));
  CHECK_THROWS_WITH(prior.predictive(of({1, 0.5})), ContainsSubstring("whole number"));
  CHECK_THROWS_AS(prior.predictive(of({1, INFINITY})), InputError);
  CHECK_THROWS_WITH(prior.log_density(of({0.5, 0.6})), ContainsSubstring("sum to 1.1"));
  CHECK_THROWS_AS(prior.marginal(2), InputError);
  CHECK_THROWS_AS(prior.marginal(0).interval(95), InputError);
  CHECK_THROWS_AS(multinomial_mle(of({0, 0})), InputError);
  CHECK_THROWS_AS(fit_polya(Eigen::MatrixXd{{1, 0}, {0, 1}}), InputError);
}

}  // namespace
}  // namespace polya
