#include "polya/infer.hpp"

#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "catch.hpp"
#include "model/document_fitter.hpp"
#include "polya/error.hpp"
#include "polya/interrupt.hpp"
#include "small_models.hpp"

namespace polya {

namespace {

/// The part of the mass on which two vectors of shares differ.
double distance(const std::vector<double>& a, const std::vector<double>& b) {
  double sum = 0;
  for (std::size_t k = 0; k < a.size(); ++k) sum += std::abs(a[k] - b[k]) / 2;
  return sum;
}

std::vector<double> all_shares(const Inferencer& inferencer, const Documents& documents,
                               int threads) {
  std::vector<double> rows(documents.size() * inferencer.topics());
  inferencer.shares(documents, rows, threads);
  return rows;
}

}  // namespace

TEST_CASE("shares are the exact posterior mean for one token or none, and near it for more") {
  const Model model = seeded_model();
  const Inferencer inferencer(model);
  const auto error = [&](const Tokens& tokens) {
    return distance(inferencer.shares(tokens),
                    enumerate(seeded_phi(), model.priors.alpha, tokens).shares);
  };
  CHECK(error({}) < 1e-15);
  for (WordId word = 0; word < 5; ++word) CHECK(error({word}) < 1e-6);
  CHECK(error({0, 2}) < 0.03);
  CHECK(error({0, 1, 1, 0, 4}) < 0.03);
  CHECK(error({3, 2, 0, 2, 1, 3, 3}) < 0.05);
}

TEST_CASE("inference recovers the shares of long documents") {
  const int topics = GENERATE(1, 7, 16, 40, 600);
  const Model model = plant_model({.topics = topics, .alpha = 2.0 / topics, .beta = 0.02});
  const GeneratedDocument document = Generator(model).draw(0, 5000);
  const Inferencer inferencer(model);
  const auto shares = inferencer.shares(document.tokens);
  CHECK(distance(shares, document.shares) < 0.05);
  CHECK(std::accumulate(shares.begin(), shares.end(), 0.0) == Approx(1).epsilon(1e-12));

  const auto found = inferencer.token_topics(document.tokens, shares);
  const TopicWords phi(model);
  for (std::size_t i = 0; i < 50; ++i) {
    const auto weight = [&](std::size_t k) {
      return shares[k] * phi.probability(document.tokens[i], k);
    };
    double best = 0;
    for (std::size_t k = 0; k < shares.size(); ++k) best = std::max(best, weight(k));
    CHECK(weight(found[i]) == Approx(best));
  }
}

TEST_CASE("the sparse fitter agrees with the dense one, word priors included") {
  Model model = seeded_model();
  model.priors.beta = 0.02;  // Only the floors are approximate, and they are small in practice.
  const TopicWords phi(model);
  const std::vector<WordTally> words{{0, 4}, {1, 2}, {3, 9}, {4, 1}};
  std::vector<double> dense(3);
  std::vector<double> sparse(3);
  make_dense_fitter(phi, model.priors.alpha)->expected_counts(words, 16, dense);
  make_sparse_fitter(phi, model.priors.alpha)->expected_counts(words, 16, sparse);
  CHECK(distance(dense, sparse) / 16 < 0.03);
  CHECK(sparse[0] + sparse[1] + sparse[2] == Approx(16));
}

TEST_CASE("with many topics, one token still has its exact shares, however small alpha is") {
  const double alpha = GENERATE(1e-8, 1e-4, 0.1);
  const Model model = plant_model({.topics = 300, .vocabulary = 40, .alpha = 0.1});
  const TopicWords phi(model);
  const auto fitter = make_sparse_fitter(phi, std::vector(300, alpha));
  std::vector<double> exact(300);
  std::vector<double> counts(300);
  for (WordId word = 0; word < 40; ++word) {
    phi.probabilities(word, exact);
    const double sum = std::accumulate(exact.begin(), exact.end(), 0.0);
    for (double& share : exact) share /= sum;
    fitter->expected_counts(std::vector<WordTally>{{word, 1}}, 1, counts);
    CHECK(distance(counts, exact) < 1e-5);
  }
}

TEST_CASE("shares do not depend on order, batch, threads or processor") {
  const Model model = plant_model({.topics = GENERATE(5, 37, 600), .vocabulary = 300});
  const Inferencer inferencer(model);
  const Documents documents = growing_documents(model, 30, 7);
  const std::vector<double> rows = all_shares(inferencer, documents, 1);
  CHECK(all_shares(inferencer, documents, 3) == rows);
  for (std::size_t d = documents.size(); d-- > 0;) {
    const Tokens reversed(documents[d].rbegin(), documents[d].rend());
    const auto row = std::span(rows).subspan(d * model.topics(), model.topics());
    CHECK(std::ranges::equal(inferencer.shares(reversed), row));
  }
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    CHECK(all_shares(inferencer, documents, 1) == rows);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST_CASE("shares stay positive and finite at extreme priors") {
  const double prior = GENERATE(1e-100, 1e-6, 1e6, 1e100);
  Model model = plant_model({.topics = GENERATE(3, 600), .vocabulary = 50});
  model.priors = {std::vector(model.topics(), prior), prior};
  for (const Tokens& tokens : {Tokens{0}, Tokens{1, 2, 2}, Tokens(100'000, 3)}) {
    const auto shares = Inferencer(model).shares(tokens);
    CHECK(std::ranges::min(shares) > 0);
    CHECK(std::accumulate(shares.begin(), shares.end(), 0.0) == Approx(1));
  }
}

TEST_CASE("inference refuses unknown word ids and can be interrupted") {
  const Inferencer inferencer(seeded_model());
  CHECK_THROWS_AS(inferencer.shares(Tokens{5}), InputError);
  const InterruptScope stop([] { return true; });
  CHECK_THROWS_AS(all_shares(inferencer, documents_of({{0}}), 1), Interrupted);
}

}  // namespace polya
