#include "polya/topics.hpp"

#include <cmath>

#include "catch.hpp"
#include "polya/error.hpp"
#include "small_models.hpp"

namespace polya {

namespace {

Tokens best_words(const Model& model, std::size_t topic, const RankOptions& options) {
  Tokens words;
  const auto lists = top_words(model, options);
  for (const RankedWord& entry : lists[topic]) words.push_back(entry.word);
  return words;
}

}  // namespace

TEST_CASE("phi counts the word priors") {
  const Model model = seeded_model();
  const TopicWords phi(model);
  CHECK(phi.sizes() == std::vector<double>{14, 13, 5.5});
  std::vector<double> row(3);
  for (WordId word = 0; word < 5; ++word) {
    phi.probabilities(word, row);
    CHECK(row == seeded_phi()[word]);
    for (std::size_t k = 0; k < 3; ++k) CHECK(phi.probability(word, k) == row[k]);
  }
  CHECK(best_words(model, 2, {}) == Tokens{2, 1, 3});
  CHECK_THROWS_AS(phi.probability(5, 0), InputError);
}

TEST_CASE("a credible interval is that of the Beta marginal") {
  const Model model = model_of({{3}, {0}}, {{1}, 1});  // Beta(4, 1), whose cdf is x^4.
  const Interval interval = TopicWords(model).credible_interval(0, 0, 0.9);
  CHECK(interval.low == Approx(std::pow(0.05, 0.25)));
  CHECK(interval.high == Approx(std::pow(0.95, 0.25)));
  const Model one_word = model_of({{3}}, {{1}, 1});
  CHECK(TopicWords(one_word).credible_interval(0, 0).low == 1);
}

TEST_CASE("relevance and FREX prefer a topic's own words") {
  // In topic 0, the more frequent a word the less exclusive, but for word 3.
  const Model model = model_of({{50, 90, 0}, {30, 5, 0}, {15, 0, 0}, {5, 5, 0}}, {{1, 1, 1}, 0.01});
  CHECK(best_words(model, 0, {}) == Tokens{0, 1, 2, 3});
  CHECK(best_words(model, 0, {.words = 1}) == Tokens{0});
  CHECK(best_words(model, 0, {.by = Ranking::kRelevance, .lambda = 0}) == Tokens{2, 1, 3, 0});
  CHECK(best_words(model, 2, {}).empty());

  const RankedWord relevant = top_words(model, {.by = Ranking::kRelevance})[0][0];
  const double phi = 30.01 / 100.04;
  CHECK(relevant.word == 1);
  CHECK(relevant.score == Approx(0.6 * std::log(phi) + 0.4 * std::log(phi / (35.0 / 200))));

  const Model two = model_of({{50, 90}, {30, 5}, {15, 0}, {5, 5}}, {{1, 1}, 0.01});
  const auto frex = top_words(two, {.by = Ranking::kFrex})[0];
  CHECK(best_words(two, 0, {.by = Ranking::kFrex}) == Tokens{1, 2, 0, 3});
  CHECK(frex[1].score == Approx(1 / (0.5 / 1 + 0.5 / 0.5)));
  CHECK_THROWS_AS(top_words(model, {.lambda = std::nan("")}), InputError);
}

TEST_CASE("generated tokens follow alpha and phi") {
  const Generator generator(seeded_model());
  constexpr int kDraws = 40'000;
  Table seen(5, std::vector<double>(3));
  for (std::uint64_t number = 0; number < kDraws; ++number) {
    const GeneratedDocument document = generator.draw(number, 1);
    ++seen[document.tokens[0]][document.topics[0]];
  }
  double chi_square = 0;
  const Table phi = seeded_phi();
  for (std::size_t word = 0; word < 5; ++word) {
    for (std::size_t k = 0; k < 3; ++k) {
      const double expected = kDraws * static_cast<double>(k + 1) / 6 * phi[word][k];
      chi_square += std::pow(seen[word][k] - expected, 2) / expected;
    }
  }
  CHECK(chi_square < 42.6);  // p = 1e-4 at 14 degrees of freedom.
  CHECK(generator.draw(3).tokens == generator.draw(3).tokens);
}

TEST_CASE("planted topics are as peaked as beta makes them") {
  const Model model = plant_model({.topics = 200, .vocabulary = 100, .beta = 0.2});
  validate(model);
  const TopicWords phi(model);
  double squares = 0;
  for (WordId word = 0; word < 100; ++word) {
    for (std::size_t k = 0; k < 200; ++k) squares += std::pow(phi.probability(word, k), 2) / 200;
  }
  CHECK(squares == Approx(1.2 / 21).epsilon(0.08));  // E sum phi^2 = (beta + 1) / (V beta + 1)
  CHECK_THROWS_AS(plant_model({.topics = 0}), InputError);
  CHECK_THROWS_AS(plant_model({.alpha = std::nan("")}), InputError);
}

}  // namespace polya
