// Training as a program calls it.
#include "polya/train.hpp"

#include <hwy/targets.h>
#include <unistd.h>

#include <numeric>

#include "catch.hpp"
#include "checks.hpp"
#include "polya/error.hpp"
#include "polya/interrupt.hpp"
#include "polya/topics.hpp"

namespace polya::sampler {

TEST_CASE("one seed gives one model at any thread count and on every SIMD target") {
  const Corpus corpus = themed_corpus(2500, 3000, 10);
  TrainOptions options{.topics = GENERATE(7, 50, 300), .iterations = 10, .threads = 1};
  const Trained first = train(corpus, options);
  for (const int threads : {2, 5}) {
    options.threads = threads;
    CHECK(same(train(corpus, options), first));
  }
  options.threads = 1;
  for (std::int64_t left = hwy::SupportedTargets(); left != 0; left &= left - 1) {
    hwy::SetSupportedTargetsForTest(left);
    CHECK(same(train(corpus, options), first));
  }
  hwy::SetSupportedTargetsForTest(0);
  options.seed = 2;
  CHECK(train(corpus, options).assignments != first.assignments);
}

TEST_CASE("counts equal a recount of the assignments, and the likelihood is the textbook's") {
  // The larger vocabulary needs more than 16 bits.
  const Corpus corpus = themed_corpus(300, GENERATE(200, 70'000), 5);
  const int topics = GENERATE(1, 2, 40, 41, 193);
  const Trained trained = train(corpus, {.topics = topics, .iterations = 4, .fixed_priors = true});
  CHECK(trained.model.counts == recount(corpus, trained.assignments));
  CHECK(trained.model.priors == Priors{std::vector(topics, 0.1), 0.01});
  if (topics > 41) return;
  const double joint = Reference(corpus, trained.model.priors, trained.assignments).log_joint();
  CHECK(trained.model.training.log_likelihood_per_token ==
        Approx(joint / trained.assignments.size()).epsilon(1e-10));
}

TEST_CASE("extreme corpora and priors give a sound model") {
  std::vector<WordId> book(1'000'000);
  for (std::size_t t = 0; t < book.size(); ++t) book[t] = t % 10 == 0 ? t / 10 % 50 : 0;
  const auto [corpus, topics, prior] = GENERATE_REF(table<Corpus, int, double>({
      {make_corpus({book, {1, 2}}, 50), 3, 0.1},
      {make_corpus({book, {1, 2}}, 50), 200, 0.1},
      {make_corpus({{0}}, 1), 1000, 0.1},
      {themed_corpus(40, 100, 2), 5000, 1e-8},
      {themed_corpus(40, 100, 2), 30, 1e-8},
      {themed_corpus(40, 100, 2), 100, 1e6},
  }));
  const bool fixed = GENERATE(true, false);
  const Trained trained = train(
      corpus,
      {.topics = topics, .iterations = 3, .alpha = prior, .beta = prior, .fixed_priors = fixed});
  CHECK_NOTHROW(validate(trained.model));
  CHECK(trained.model.counts == recount(corpus, trained.assignments));
}

TEST_CASE("bad options and empty corpora are refused") {
  const Corpus corpus = make_corpus({{0}}, 1);
  CHECK_THROWS_WITH(train(corpus, {.topics = 0}), ContainsSubstring("topics"));
  CHECK_THROWS_WITH(train(corpus, {.alpha = std::nan("")}), ContainsSubstring("alpha"));
  CHECK_THROWS_WITH(train(corpus, {.beta = 0}), ContainsSubstring("beta"));
  CHECK_THROWS_WITH(train(make_corpus({{}, {}}, 1), {}), ContainsSubstring("empty"));
  CHECK_THROWS_WITH(train(make_corpus({{3}}, 1), {}), ContainsSubstring("vocabulary"));
}

TEST_CASE("every seed finds every planted theme") {
  const std::size_t themes = GENERATE(2, 12, 30);
  const Corpus corpus = themed_corpus(themes * 50, themes * 40, themes);
  for (std::uint64_t seed = 1; seed <= 5; ++seed) {
    const Model model =
        train(corpus, {.topics = static_cast<int>(themes), .iterations = 200, .seed = seed}).model;
    std::vector<std::size_t> found = themes_of(model, 40);
    std::ranges::sort(found);
    CHECK(std::ranges::adjacent_find(found) == found.end());
    CHECK(model.training.settled);
  }
}

TEST_CASE("held-out documents have no say") {
  Corpus corpus = themed_corpus(100, 60, 3);
  corpus.held_out = {3, 50, 99};
  const Model first = train(corpus, {.topics = 3, .iterations = 20}).model;
  for (const std::size_t d : corpus.held_out) {
    std::fill_n(corpus.documents.tokens.data() + corpus.documents.offsets[d],
                corpus.documents[d].size(), 7);
  }
  CHECK(train(corpus, {.topics = 3, .iterations = 20}).model.counts == first.counts);
  CHECK(first.training.documents == 97);
}

TEST_CASE("a job that is stopped at any sweep resumes to the same bits") {
  const Corpus corpus = themed_corpus(200, 300, 5);
  const auto file =
      std::filesystem::temp_directory_path() / ("polya-checkpoint-" + std::to_string(getpid()));
  TrainOptions options{.topics = GENERATE(5, 250), .iterations = 30, .chains = 2};
  const Trained whole = train(corpus, options);

  options.checkpoints = {.file = file, .resume = true};
  std::optional<Trained> resumed;
  int stops = 0;
  for (; !resumed; ++stops) {
    int sweeps = 0;
    const InterruptScope scope([&] { return sweeps == 7; });
    try {
      resumed = train(corpus, options, [&](const SweepReport&) { ++sweeps; });
    } catch (const Interrupted&) {
      REQUIRE(std::filesystem::exists(file));
    }
  }
  CHECK(stops == 9);
  CHECK(same(*resumed, whole));
  CHECK(resumed->other_chains.at(0).counts == whole.other_chains.at(0).counts);

  options.seed = 9;
  CHECK_THROWS_WITH(train(corpus, options), ContainsSubstring("seed: was 1, is now 9"));
  std::filesystem::remove(file);
}

TEST_CASE("going on with new documents and words keeps the topics' numbers") {
  const Corpus old_corpus = themed_corpus(300, 240, 6);
  Trained earlier = train(old_corpus, {.topics = 6, .iterations = 100});
  const auto themes = themes_of(earlier.model, 40);
  Origin origin{earlier.model, earlier.assignments};
  if (GENERATE(true, false)) origin.assignments.clear();

  Corpus corpus = make_corpus({}, 241);
  corpus.documents = old_corpus.documents;
  for (int d = 0; d < 10; ++d) corpus.documents.push_back(std::vector<WordId>{0, 1, 2, 3, 240});
  const Model model =
      train(corpus, {.topics = 6, .iterations = 30, .seed = 5, .from = &origin}).model;
  CHECK(themes_of(model, 40) == themes);
  const auto counts = model.counts.counts_of(240);
  CHECK(themes[model.counts.topics_of(240)[std::ranges::max_element(counts) - counts.begin()]] ==
        0);
}

}  // namespace polya::sampler
