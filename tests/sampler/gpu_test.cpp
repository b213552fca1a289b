// Training on a GPU. These run only when named, as scripts/test_gpu.sh does.
#include <algorithm>

#include "catch.hpp"
#include "checks.hpp"
#include "polya/perplexity.hpp"
#include "polya/train.hpp"
#include "sampler/cuda_sweeper.hpp"

namespace polya::sampler {

TEST_CASE("on a GPU, counts equal a recount after every sweep", "[.][gpu]") {
  const std::size_t topics = GENERATE(1, 7, 129, 400, 1100);
  Corpus corpus = themed_corpus(20, topics == 7 ? 70'000 : 200, 5);
  const Workers workers(1);
  Tokens tokens = tokens_of(corpus);
  corpus.documents = documents_of(tokens);
  const Priors priors{std::vector(topics, 0.1), 0.01, {{.word = 1, .topic = 0, .weight = 3}}};
  const auto sweeper = make_cuda_sweeper(tokens, priors, workers);
  for (std::uint32_t sweep = 0; sweep < 2; ++sweep) {
    sweeper->sweep(priors, {Power::kOne - sweep % 2 * 50}, Rng(sweep));
    const Tallies tallies = sweeper->tallies(priors);
    const std::vector assignments(tokens.topics.span().begin(), tokens.topics.span().end());
    Average average(tokens.frequencies.size(), workers, alone());
    sweeper->add_counts_to(average);
    CHECK(average.mean(1) == recount(corpus, assignments));
    if (topics > 129) continue;
    CHECK(sequence_log_probability(tallies.documents, priors.alpha) +
              sequence_log_probability(tallies.topics, priors.beta) ==
          Approx(Reference(corpus, priors, assignments).log_joint()).epsilon(1e-10));
  }
}

TEST_CASE("on a GPU, chains end in the exact posterior", "[.][gpu][slow]") {
  const Corpus corpus = make_corpus({{0, 0}, {}, {1, 0}}, 2);
  const Priors priors{{0.6, 0.9, 1.4}, 0.5, {{.word = 1, .topic = 2, .weight = 0.75}}};
  const Workers workers(1);
  Tokens tokens = tokens_of(corpus);
  const auto sweeper = make_cuda_sweeper(tokens, priors, workers);
  // Setting up is slow, so one chain is thinned until its states are as good as independent.
  const auto next_state = [&](int sample) {
    for (int sweep = 0; sweep < 8; ++sweep) sweeper->sweep(priors, {}, Rng(sample).stream(sweep));
    sweeper->store_topics();
    return std::vector(tokens.topics.span().begin(), tokens.topics.span().end());
  };
  CHECK(posterior_p_value(corpus, priors, 6000, next_state) > 1e-4);
}

TEST_CASE("on a GPU, a draw among many topics follows the conditional", "[.][gpu][slow]") {
  // With one token, the conditional is proportional to alpha.
  const Corpus corpus = make_corpus({{0}}, 1);
  Priors priors{{}, 0.5};
  for (int k = 0; k < 1300; ++k) priors.alpha.push_back(1 + k % 7);
  const Workers workers(1);
  Tokens tokens = tokens_of(corpus);
  const auto sweeper = make_cuda_sweeper(tokens, priors, workers);
  const auto next_state = [&](int sample) {
    sweeper->sweep(priors, {}, Rng(sample));
    sweeper->store_topics();
    return std::vector{tokens.topics[0]};
  };
  CHECK(posterior_p_value(corpus, priors, 30'000, next_state) > 1e-4);
}

TEST_CASE("on a GPU, one seed gives one model, which finds the planted themes as the CPU does",
          "[.][gpu][slow]") {
  Corpus corpus = themed_corpus(3000, 480, 12);
  for (std::size_t d = 0; d < corpus.documents.size(); d += 5) corpus.held_out.push_back(d);
  TrainOptions options{.topics = 12, .iterations = 100, .device = Device::kCuda};
  const Trained trained = train(corpus, options);
  CHECK(same(train(corpus, options), trained));
  std::vector<std::size_t> found = themes_of(trained.model, 40);
  std::ranges::sort(found);
  CHECK(std::ranges::adjacent_find(found) == found.end());
  options.device = Device::kCpu;
  CHECK(held_out_score(trained.model, corpus).perplexity() ==
        Approx(held_out_score(train(corpus, options).model, corpus).perplexity()).epsilon(0.01));
}

TEST_CASE("on a GPU, a job that does not fit is refused with the estimate", "[.][gpu]") {
  const Workers workers(1);
  Tokens tokens = tokens_of(make_corpus({{0, 1}}, 2));
  tokens.frequencies.resize(10'000'000);
  CHECK_THROWS_WITH(make_cuda_sweeper(tokens, {std::vector(10'000, 0.1), 0.01}, workers),
                    ContainsSubstring("MB of the GPU's memory"));
  CHECK_THROWS_WITH(require_cuda(kMaxTopics), ContainsSubstring("at most"));
}

}  // namespace polya::sampler
