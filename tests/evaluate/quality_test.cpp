// Coherence, diagnostics, stability and the choice of K.
#include <algorithm>
#include <cmath>
#include <numeric>

#include "catch.hpp"
#include "evaluate/window_counts.hpp"
#include "polya/diagnostics.hpp"
#include "polya/error.hpp"
#include "polya/select.hpp"
#include "polya/stability.hpp"
#include "small_models.hpp"

namespace polya {

namespace {

/// Looks at every window.
double share_of_windows(const Documents& documents, std::size_t size, WordId a, WordId b) {
  double windows = 0;
  double both = 0;
  for (std::size_t d = 0; d < documents.size(); ++d) {
    const std::size_t length = std::min(size, documents[d].size());
    for (std::size_t start = 0; start + length <= documents[d].size(); ++start) {
      const auto window = documents[d].subspan(start, length);
      ++windows;
      if (std::ranges::count(window, a) > 0 && std::ranges::count(window, b) > 0) ++both;
    }
  }
  return both / windows;
}

Coherence first_topic(const Model& model, const std::vector<Tokens>& texts, bool ordered = true) {
  return coherence(model, {.documents = documents_of(texts), .has_word_order = ordered})[0];
}

Recommendation advice(const std::vector<std::pair<double, double>>& perplexity_and_npmi) {
  std::vector<Candidate> rows;
  for (int topics = 0; const auto& [perplexity, npmi] : perplexity_and_npmi) {
    rows.push_back({topics += 10, perplexity, {.npmi = npmi}});
  }
  return recommend(rows);
}

}  // namespace

TEST_CASE("window counts equal a look at every window") {
  const Model model = plant_model({.topics = 3, .vocabulary = 30, .alpha = 1, .beta = 0.5});
  const Documents documents = growing_documents(model, 14, 2);
  const TopWordIndex index(model, 5);
  const std::size_t size = GENERATE(as<std::size_t>(), 1, 3, 10, WindowCounts::kWholeDocument);
  const TopWordPairs pairs(model, index);
  WindowCounts counts(pairs);
  for (std::size_t d = 0; d < documents.size(); ++d) counts.add(documents[d], size);
  for (std::size_t k = 0; k < 3; ++k) {
    const auto words = index.list(k);
    for (std::size_t i = 0; i < 5; ++i) {
      for (std::size_t j = 0; j < 5; ++j) {
        REQUIRE(counts.probability(words[i].word, words[j].word) ==
                share_of_windows(documents, size, words[i].word, words[j].word));
      }
    }
  }
}

TEST_CASE("coherence of two words, by hand") {
  const Model model = model_of({{2, 0}, {1, 0}, {0, 1}}, {{1, 1}, 0.1});
  const Coherence result = first_topic(model, {{0, 1}, {0}, {2}, {}});  // P = 1/2, 1/4; both 1/4.
  CHECK(result.umass == Approx(std::log(0.5)));
  CHECK(result.npmi == Approx(0.5));
  CHECK(result.cv == Approx(1.5 / std::sqrt(1.25 * 2)));

  Tokens far_apart(30, 2);
  far_apart.front() = 0;
  far_apart.back() = 1;
  CHECK(first_topic(model, {far_apart, {2}}).npmi < -0.5);
  CHECK(first_topic(model, {far_apart, {2}}, false).npmi == Approx(1));
}

TEST_CASE("coherence does not depend on threads, or on which measures are asked for") {
  const Model model = plant_model({.topics = 3, .vocabulary = 200});
  const Corpus corpus{.documents = growing_documents(model, 20, 9)};
  const Coherence one = mean(coherence(model, corpus, {.threads = 1}));
  const Coherence three = mean(coherence(model, corpus, {.threads = 3}));
  CHECK((one.umass == three.umass && one.npmi == three.npmi && one.cv == three.cv));
  CHECK(mean(coherence(model, corpus, {.npmi_only = true})).npmi == one.npmi);
}

TEST_CASE("coherence is finite when words are absent or everywhere") {
  const Model model = model_of({{2}, {1}, {1}}, {{1}, 0.1});
  for (const auto& texts : std::vector<std::vector<Tokens>>{{}, {{}}, {{0}}, {{2}}, {{0, 1, 2}}}) {
    const Coherence result = first_topic(model, texts);
    CHECK(std::isfinite(result.umass + result.npmi + result.cv));
  }
  CHECK_THROWS_AS(CoherenceCounter(model, {.words = 1}), InputError);
}

TEST_CASE("junk and duplicate topics are flagged, and sound ones are not") {
  // Topics 0 to 3 have a word each; 4 repeats 0; 5 has every word; 6 is almost empty.
  const Model model = model_of({{90, 0, 0, 0, 50, 25, 0},
                                {0, 90, 0, 0, 0, 25, 0},
                                {0, 0, 90, 0, 0, 25, 0},
                                {0, 0, 0, 90, 0, 25, 0},
                                {0, 0, 0, 0, 0, 0, 2}},
                               {std::vector(7, 0.1), 1e-9});
  std::vector<Coherence> coherence(7, {.npmi = 0.1});
  coherence[3].npmi = -0.2;
  const Diagnostics result = diagnose(model, coherence);
  const std::vector<std::vector<std::string>> expected{
      {}, {}, {}, {"incoherent"}, {"duplicate of 0"}, {"background"}, {"tiny"}};
  for (std::size_t k = 0; k < 7; ++k) CHECK(result.topics[k].flags() == expected[k]);
  CHECK(result.topics[1].share == Approx(90.0 / 512));
  CHECK(result.topics[1].exclusivity == Approx(1 / 1.25));
  CHECK(result.topics[1].corpus_distance == Approx(std::log(512.0 / 115)));
  CHECK(result.diversity == Approx(5.0 / 10));
  CHECK(diagnose(model_of({{3}, {4}}, {{1}, 1})).topics[0].flags().empty());
}

TEST_CASE("topics are matched as well as by the best permutation") {
  const PlantOptions options{
      .topics = 6, .vocabulary = 20, .beta = 0.3, .seed = GENERATE(range(1U, 9U))};
  const Model ours = plant_model(options);
  const Model theirs = plant_model({.topics = 6, .vocabulary = 20, .beta = 0.3, .seed = 99});
  const TopicWords p(ours);
  const TopicWords q(theirs);
  Table similarity(6, std::vector<double>(6));
  for (std::size_t cell = 0; cell < 36; ++cell) {
    for (WordId w = 0; w < 20; ++w) {
      similarity[cell / 6][cell % 6] +=
          std::min(p.probability(w, cell / 6), q.probability(w, cell % 6));
    }
  }
  std::vector<std::size_t> order{0, 1, 2, 3, 4, 5};
  double best = 0;
  do {
    double total = 0;
    for (std::size_t k = 0; k < 6; ++k) total += similarity[k][order[k]];
    best = std::max(best, total);
  } while (std::ranges::next_permutation(order).found);

  double found = 0;
  for (std::size_t k = 0; const TopicMatch& match : match_topics(ours, theirs)) {
    CHECK(match.similarity == Approx(similarity[k++][match.topic]));
    found += match.similarity;
  }
  CHECK(found == Approx(best));
  const auto stability = topic_stability(ours, std::vector{ours, theirs});
  CHECK(std::accumulate(stability.begin(), stability.end(), 0.0) == Approx((6 + best) / 2));
}

TEST_CASE("the recommendation runs from the most coherent K to where perplexity levels off") {
  const Recommendation level = advice({{900, 0.1}, {800, 0.2}, {799, 0.3}, {810, 0.1}});
  CHECK((level.fewest == 20 && level.most == 20 && !level.try_more));
  const Recommendation falling = advice({{900, 0.1}, {800, 0.2}, {700, 0.15}});
  CHECK((falling.fewest == 20 && falling.most == 30 && falling.try_more));
}

}  // namespace polya
