// The state that a chain starts from, and the repairs of one that is stuck.
#include "sampler/start.hpp"

#include "catch.hpp"
#include "checks.hpp"
#include "sampler/document_sample.hpp"
#include "sampler/split_merge.hpp"
#include "sampler/word_clusters.hpp"

namespace polya::sampler {
namespace {

constexpr std::size_t kThemeWords = 40;

/// The share of the tokens that have the commonest label of their topic.
double purity(const Tokens& tokens, const std::function<std::size_t(std::uint64_t)>& label_of) {
  std::map<TopicId, std::map<std::size_t, double>> counts;
  for (std::uint64_t t = 0; t < tokens.size(); ++t) ++counts[tokens.topics[t]][label_of(t)];
  double sum = 0;
  for (const auto& [topic, by_label] : counts)
    sum += std::ranges::max_element(by_label, {}, [](auto cell) { return cell.second; })->second;
  return sum / static_cast<double>(tokens.size());
}

double theme_purity(const Tokens& tokens) {
  return purity(tokens, [&](std::uint64_t t) { return tokens.words()[t] / kThemeWords; });
}

}  // namespace

TEST_CASE("a sample gives the tokens of short and long documents the same chance") {
  // Word 0 is in documents of 5 tokens, word 1 in those of 500, and word 2 in one of 100,000.
  std::vector<std::vector<WordId>> documents(20'000, std::vector<WordId>(5, 0));
  documents.resize(20'200, std::vector<WordId>(500, 1));
  documents.emplace_back(100'000, 2);
  const Tokens tokens = tokens_of(make_corpus(documents, 3));
  const Documents sample = DocumentSample(tokens, 75'000).documents;
  for (const WordId word : {0, 1, 2})
    CHECK(std::ranges::count(sample.tokens, word) == Approx(25'000).epsilon(0.2));
  CHECK(sample[0].size() == 5);
  CHECK(DocumentSample(tokens, tokens.size()).documents.tokens == documents_of(tokens).tokens);
}

TEST_CASE("a seed word keeps its cluster, and draws its theme there") {
  const Corpus corpus = themed_corpus(400, 4 * kThemeWords, 4);
  const std::vector<WordPrior> seeds{{.word = 2 * kThemeWords, .topic = 0},
                                     {.word = 0, .topic = 1},
                                     {.word = 3 * kThemeWords, .topic = 2},
                                     {.word = kThemeWords, .topic = 3}};
  const WordClusters clusters =
      cluster_words(corpus.documents, corpus.vocabulary.size(), 4, seeds, Rng(1), Workers(1));
  for (const WordPrior& seed : seeds) {
    for (WordId word = seed.word; word < seed.word + kThemeWords / 2; ++word)
      CHECK(std::ranges::equal(clusters.of(word), std::vector{seed.topic}));
  }
}

TEST_CASE("a word that would fill several clusters is cut, and an absent one has none") {
  const Corpus corpus = make_corpus({std::vector<WordId>(70, 0), std::vector<WordId>(9, 2)}, 3);
  const WordClusters clusters = cluster_words(corpus.documents, 3, 8, {}, Rng(1), Workers(1));
  CHECK(clusters.of(0).size() == 7);
  CHECK(clusters.of(1).empty());
  CHECK(clusters.of(2).size() == 1);
}

TEST_CASE("the start is far nearer the planted themes than chance") {
  // Two, 40 and 300 topics have different tables. Chance would be a half, or far less.
  const auto [themes, topics] =
      GENERATE(table<std::size_t, std::size_t>({{2, 2}, {20, 40}, {20, 300}}));
  Tokens tokens = tokens_of(themed_corpus(1000, themes * kThemeWords, themes));
  start_from_clusters(tokens, topics, {}, Rng(1), Workers(1));
  CHECK(theme_purity(tokens) > 0.7);
}

TEST_CASE("long documents do not start with topics of their own") {
  // Each has the same words as many others.
  constexpr std::size_t kLength = 2000;
  Rng rng(1);
  std::vector<std::vector<WordId>> documents(40, std::vector<WordId>(kLength));
  for (auto& document : documents) std::ranges::generate(document, [&] { return rng.below(500); });
  Tokens tokens = tokens_of(make_corpus(documents, 500));
  start_from_clusters(tokens, 50, {}, rng, Workers(1));
  CHECK(purity(tokens, [](std::uint64_t t) { return t / kLength; }) < 0.15);
}

TEST_CASE("a repair parts two themes that share a topic, and joins the halves of another") {
  Tokens tokens = tokens_of(themed_corpus(300, 3 * kThemeWords, 3));
  for (std::size_t d = 0; d < tokens.documents(); ++d) {
    for (std::uint64_t t = tokens.offsets[d]; t < tokens.offsets[d + 1]; ++t)
      tokens.topics[t] = tokens.words()[t] < 2 * kThemeWords ? 0 : 1 + d % 2;
  }
  REQUIRE(theme_purity(tokens) < 0.75);
  Priors priors{std::vector(3, 0.1), 0.01};
  split_and_merge(tokens, priors, Rng(1), Workers(1));
  // A document's tokens of one topic stay together, and some documents have both themes.
  CHECK(theme_purity(tokens) > 0.85);
}

}  // namespace polya::sampler
