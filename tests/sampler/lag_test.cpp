// Counts that lag by a slice must not show in the likelihood.
#include <cstdlib>

#include "catch.hpp"
#include "checks.hpp"
#include "polya/load.hpp"
#include "sampler/cpu_sweeper.hpp"
#include "sampler/start.hpp"

namespace polya::sampler {

namespace {

/// For each kernel, its mean ln p(w,z)/N less the serial reference's from the same starts.
std::vector<double> gaps(Corpus corpus, std::size_t topics, int sweeps,
                         std::span<const TableShape> shapes) {
  constexpr int kSeeds = 3;
  const Workers workers(0);
  const Priors priors{std::vector(topics, 0.1), 0.01};
  Tokens tokens = tokens_of(corpus);
  corpus.documents = documents_of(tokens);
  const auto reference = [&] {
    return Reference(corpus, priors, {tokens.topics.span().begin(), tokens.topics.span().end()});
  };
  const auto draws = static_cast<double>(kSeeds * tokens.size());
  std::vector<double> gap(shapes.size());
  std::vector<Reference> serial;
  for (int seed = 0; seed < kSeeds; ++seed) {
    for (std::size_t s = 0; s < shapes.size(); ++s) {
      start_from_clusters(tokens, topics, {}, Rng(seed), workers);
      Counts counts(topics, tokens, {}, shapes[s], workers);
      counts.count_all(tokens);
      if (s == 0) serial.push_back(reference());
      CpuSweeper sweeper(tokens, std::move(counts),
                         Schedule(tokens.offsets, schedule_shape(tokens.size())), workers);
      for (int sweep = 1; sweep <= sweeps; ++sweep)
        sweeper.sweep(priors, {}, Rng(seed).stream(sweep));
      gap[s] += reference().log_joint() / draws;
    }
  }
  workers.for_each(kSeeds, [&](std::size_t seed, int) {
    Rng rng(seed);
    for (int sweep = 0; sweep < sweeps; ++sweep) serial[seed].sweep(rng);
  });
  for (const Reference& chain : serial) {
    for (double& value : gap) value -= chain.log_joint() / draws;
  }
  return gap;
}

}  // namespace

TEST_CASE("lag does not show on a small corpus") {
  const TableShape shapes[] = {{Kernel::kNarrow}, {Kernel::kWide}, {Kernel::kSparse, 3}};
  for (const double gap : gaps(themed_corpus(1000, 1000, 2), 2, 100, shapes))
    CHECK(std::abs(gap) < 0.01);
}

// This takes minutes, so it runs only when it is named: test_sampler "[corpora]".
TEST_CASE("lag does not show on 20 Newsgroups", "[.][corpora]") {
  const char* folder = std::getenv("POLYA_CORPORA");
  REQUIRE(folder != nullptr);
  const Corpus corpus =
      load_corpus(*open_files({std::filesystem::path(folder) / "20ng.jsonl.gz"})).corpus;
  const TableShape wide[] = {{Kernel::kWide}, {Kernel::kSparse, 16}};
  const TableShape narrow[] = {{Kernel::kNarrow}};
  auto all = gaps(corpus, 100, 200, wide);
  all.push_back(gaps(corpus, 20, 200, narrow).front());
  for (const double gap : all) CHECK(std::abs(gap) < 0.01);
}

}  // namespace polya::sampler
