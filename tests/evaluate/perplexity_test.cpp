#include "polya/perplexity.hpp"

#include <cmath>

#include "catch.hpp"
#include "polya/error.hpp"
#include "small_models.hpp"

namespace polya {

namespace {

constexpr auto kLeftToRight = PerplexityMethod::kLeftToRight;
constexpr auto kCompletion = PerplexityMethod::kCompletion;

double exact_log_probability(const Tokens& tokens) {
  return std::log(enumerate(seeded_phi(), seeded_model().priors.alpha, tokens).probability);
}

}  // namespace

TEST_CASE("left-to-right agrees with enumeration") {
  const auto error = [](const Tokens& tokens) {
    const PerplexityOptions options{.method = kLeftToRight, .particles = 50'001};
    const HeldOutScore score = held_out_score(seeded_model(), documents_of({tokens}), options);
    return std::abs(score.log_likelihood - exact_log_probability(tokens)) /
           static_cast<double>(score.scored_tokens);
  };
  CHECK(error({3}) < 1e-9);
  CHECK(error({1, 3}) < 0.004);
  CHECK(error({0, 2, 4, 1}) < 0.004);
  CHECK(error({0, 0, 1, 3, 2, 2, 0, 3}) < 0.004);
}

TEST_CASE("left-to-right is right on a document too long to redraw whole") {
  // With two topics and alpha = (1, 1), the probability is an integral over one uniform share.
  const Model model = model_of({{5, 0}, {2, 1}, {0, 6}}, {{1, 1}, 1});
  const Table phi{{0.6, 0.1}, {0.3, 0.2}, {0.1, 0.7}};
  const Tokens tokens = Generator(model).draw(0, 300).tokens;
  double integral = 0;
  for (int step = 0; step < 1000; ++step) {
    const double share = (step + 0.5) / 1000;
    double product = 1e-3;
    for (const WordId w : tokens) product *= share * phi[w][0] + (1 - share) * phi[w][1];
    integral += product;
  }
  const HeldOutScore score =
      held_out_score(model, documents_of({tokens}), {.method = kLeftToRight, .particles = 200});
  CHECK(score.log_likelihood == Approx(std::log(integral)).epsilon(0.001));
}

TEST_CASE("completion scores one half given the other, and counts what it left out") {
  const HeldOutScore score = held_out_score(seeded_model(), documents_of({{3, 3}, {}, {1}}));
  CHECK(score.log_likelihood == Approx(exact_log_probability({3, 3}) - exact_log_probability({3})));
  CHECK(score == HeldOutScore{score.log_likelihood, 3, 2, 1, 2, 0});
  CHECK_THROWS_WITH(held_out_score(seeded_model(), documents_of({{1}})),
                    ContainsSubstring("nothing to score"));
}

TEST_CASE("completion shuffles, so sorted documents are no harder") {
  const Model model = model_of({{1e6, 0}, {0, 1e6}}, {{0.1, 0.1}, 0.01});
  Tokens sorted(1000, 0);
  sorted.resize(2000, 1);
  CHECK(held_out_score(model, documents_of({sorted})).perplexity() == Approx(2).epsilon(0.02));
}

TEST_CASE("a model that knows nothing has the vocabulary's size as its perplexity") {
  const Model model = model_of(Table(7, {0, 0}), {{0.1, 2}, 0.01});
  const PerplexityOptions options{.method = GENERATE(kCompletion, kLeftToRight)};
  CHECK(held_out_score(model, growing_documents(model, 5, 9), options).perplexity() == Approx(7));
}

TEST_CASE("a score does not depend on batches or threads, and favours the true model") {
  const Model model = plant_model({.topics = 6, .vocabulary = 100});
  const Documents documents = growing_documents(model, 20, 3);
  const auto method = GENERATE(kCompletion, kLeftToRight);
  const HeldOutScore whole = held_out_score(model, documents, {.method = method, .threads = 3});
  HeldOutScorer scorer(model, {.method = method, .threads = 1});
  for (std::size_t d = 0; d < documents.size(); ++d) {
    scorer.add(documents_of({Tokens(documents[d].begin(), documents[d].end())}));
  }
  CHECK(scorer.total() == whole);
  CHECK(held_out_score(model, documents, {.method = method, .seed = 2}) != whole);
  const Model other = plant_model({.topics = 6, .vocabulary = 100, .seed = 2});
  CHECK(held_out_score(other, documents, {.method = method}).perplexity() > 2 * whole.perplexity());
}

TEST_CASE("only the held-out documents of a corpus are scored") {
  const Corpus corpus{
      .documents = documents_of({{0, 1, 2}, {3, 3}}), .held_out = {1}, .held_out_unknown = 4};
  const HeldOutScore score = held_out_score(seeded_model(), corpus);
  CHECK(score == HeldOutScore{score.log_likelihood, 1, 0, 1, 1, 4});
}

}  // namespace polya
