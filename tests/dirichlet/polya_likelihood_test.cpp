#include "dirichlet/polya_likelihood.hpp"

#include <bit>
#include <boost/math/special_functions/digamma.hpp>
#include <cmath>
#include <limits>
#include <numeric>

#include "catch.hpp"
#include "dirichlet/portable_math.hpp"
#include "polya/random.hpp"

namespace polya {
namespace {

using Table = std::vector<std::vector<std::uint64_t>>;
using boost::math::digamma;

// Mostly small counts, with a few below `largest`.
Table random_table(std::size_t rows, std::size_t columns, std::uint64_t largest) {
  Rng rng(largest);
  Table table(rows, std::vector<std::uint64_t>(columns));
  for (auto& row : table) {
    for (auto& cell : row) cell = rng.below(rng.below(4) == 0 ? largest : 2);
  }
  return table;
}

std::uint64_t total_of(const std::vector<std::uint64_t>& row) {
  return std::accumulate(row.begin(), row.end(), std::uint64_t{0});
}

ComponentCounts by_component(const Table& table) {
  std::vector<CountTally> columns(table[0].size());
  CountTally totals;
  for (const auto& row : table) {
    for (std::size_t k = 0; k < row.size(); ++k) columns[k].add(row[k]);
    totals.add(total_of(row));
  }
  ComponentCounts counts{.row_totals = totals.histogram()};
  for (const auto& column : columns) counts.components.push_back(column.histogram());
  return counts;
}

// f(prior + count) - f(prior)
double rise(double (*f)(double), double prior, std::uint64_t count) {
  return f(prior + static_cast<double>(count)) - f(prior);
}

TEST_CASE("portable functions agree with libm and Boost over the whole range") {
  Rng rng(1);
  for (int i = 0; i < 2000; ++i) {
    const double power = 1400 * rng.uniform() - 700;
    const double x = std::exp(power * rng.uniform() * rng.uniform());
    CAPTURE(power, x);
    CHECK(portable::exp(power) == Approx(std::exp(power)).epsilon(1e-15));
    CHECK(portable::log(x) == Approx(std::log(x)).epsilon(1e-15));
    CHECK(portable::log1p(x) == Approx(std::log1p(x)).epsilon(1e-15));
    CHECK(portable::lgamma(x) == Approx(std::lgamma(x)).epsilon(4e-15).margin(2e-14));
    CHECK(portable::digamma(x) == Approx(digamma(x)).epsilon(4e-15).margin(4e-15));
  }
}

TEST_CASE("portable functions handle the ends of their range") {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  CHECK(portable::log(0) == -kInfinity);
  CHECK(portable::log(1) == 0);
  CHECK(portable::log(kInfinity) == kInfinity);
  CHECK(portable::log(5e-324) == Approx(std::log(5e-324)).epsilon(1e-15));
  CHECK(std::isnan(portable::log(-1)));
  CHECK(portable::exp(0) == 1);
  CHECK(portable::exp(-745) == 5e-324);
  CHECK(portable::exp(-kInfinity) == 0);
  CHECK(portable::exp(709.9) == kInfinity);
  CHECK(std::isnan(portable::exp(std::nan(""))));
}

TEST_CASE("portable functions give the bits that saved chains depend on") {
  std::uint64_t digest = 0;
  Rng rng(2);
  for (int i = 0; i < 1000; ++i) {
    const double x = 40 * rng.uniform();
    for (const double y :
         {portable::log(x), portable::exp(-x), portable::lgamma(x), portable::digamma(x)}) {
      digest = digest * 31 + std::bit_cast<std::uint64_t>(y);
    }
  }
  CHECK(digest == 0x7556dd1de3f8a6c0U);
}

TEST_CASE("rising sums equal their terms, also where the gamma functions cancel") {
  const double x = GENERATE(1e-6, 0.5, 11.9, 12.0, 1e3, 1e14);
  double logs = 0;
  double inverses = 0;
  for (int n = 0; n < 40; ++n) {
    CHECK(portable::log_rising(x, n) == Approx(logs).epsilon(1e-13).margin(1e-13));
    CHECK(portable::digamma_rising(x, n) == Approx(inverses).epsilon(1e-13));
    logs += std::log(x + n);
    inverses += 1 / (x + n);
  }
}

TEST_CASE("a tally gives rising bins without zeros, and takes another's bins") {
  constexpr std::uint64_t kHuge = std::uint64_t{1} << 40;
  CountTally tally;
  for (const auto count : std::vector<std::uint64_t>{3, 0, kHuge, 3, 700}) tally.add(count);
  tally.add(CountHistogram{{1, 5}, {700, 2}});
  CHECK(tally.histogram() == CountHistogram{{1, 5}, {3, 2}, {700, 3}, {kHuge, 1}});
}

TEST_CASE("alpha's likelihood and Minka step equal the direct sums") {
  const Table table = random_table(30, 4, GENERATE(2ULL, 50ULL, 1ULL << 35));
  const std::vector alpha{0.01, 0.3, 2.0, 40.0};
  const double alpha_sum = 42.31;
  double likelihood = 0;
  double totals = 0;
  std::vector<double> cells(4);
  for (const auto& row : table) {
    likelihood -= rise(std::lgamma, alpha_sum, total_of(row));
    totals += rise(digamma, alpha_sum, total_of(row));
    for (std::size_t k = 0; k < 4; ++k) {
      likelihood += rise(std::lgamma, alpha[k], row[k]);
      cells[k] += rise(digamma, alpha[k], row[k]);
    }
  }
  const ComponentCounts counts = by_component(table);
  CHECK(sequence_log_probability(counts, alpha) == Approx(likelihood).epsilon(1e-11));
  const auto stepped = refit_alpha(counts, alpha, 1);
  for (std::size_t k = 0; k < 4; ++k) {
    CHECK(stepped[k] == Approx(alpha[k] * cells[k] / totals).epsilon(1e-12));
  }
}

TEST_CASE("beta's likelihood and Minka step equal the direct sums, with a seeded first cell") {
  const Table table = random_table(5, 60, 900);
  const double beta = 0.02;
  const double weight = GENERATE(0.0, 7.5);
  PooledCounts counts{.components = 60};
  CountTally tally;
  double likelihood = 0;
  double cells = 0;
  double totals = 0;
  for (const auto& row : table) {
    counts.row_totals.push_back(total_of(row));
    likelihood -= rise(std::lgamma, 60 * beta + weight, total_of(row));
    totals += rise(digamma, 60 * beta + weight, total_of(row));
    for (std::size_t k = 0; k < row.size(); ++k) {
      const double extra = k == 0 ? weight : 0;
      likelihood += rise(std::lgamma, beta + extra, row[k]);
      cells += rise(digamma, beta + extra, row[k]);
      if (extra > 0) {
        counts.seeded_cells.push_back({row[k], extra});
        counts.extra_mass.push_back(extra);
      } else {
        tally.add(row[k]);
      }
    }
  }
  counts.cells = tally.histogram();
  CHECK(sequence_log_probability(counts, beta) == Approx(likelihood).epsilon(1e-12));
  CHECK(refit_beta(counts, beta, 1) == Approx(beta * cells / (60 * totals)).epsilon(1e-12));

  const double best = refit_beta(counts, beta, 500);
  for (const double factor : {0.99, 1.01}) {
    CHECK(sequence_log_probability(counts, best) > sequence_log_probability(counts, best * factor));
  }
}

TEST_CASE("priors stay finite and positive where the likelihood has no maximum") {
  const Table table = GENERATE(Table{{1, 0, 0}, {0, 1, 0}},   // One token a row.
                               Table{{9, 0, 0}, {0, 4, 0}},   // One component a row.
                               Table{{5, 5, 5}, {5, 5, 5}},   // Less spread than chance.
                               Table{{0, 0, 0}, {0, 0, 0}});  // Nothing at all.
  for (const double value : refit_alpha(by_component(table), {0.1, 0.1, 0.1}, 5000)) {
    CHECK(value >= kMinPrior);
    CHECK(value <= kMaxPrior);
  }
  CHECK(refit_beta({.row_totals = {0, 0}, .components = 3}, 0.01, 5) == 0.01);
}

}  // namespace
}  // namespace polya
