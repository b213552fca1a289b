#include "polya/generate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <string_view>
#include <utility>

#include "dirichlet/dirichlet_draw.hpp"
#include "dirichlet/polya_likelihood.hpp"
#include "polya/error.hpp"
#include "polya/interrupt.hpp"
#include "polya/topics.hpp"

namespace polya {
namespace {

constexpr double kTopicTokens = 1e9;
constexpr int kMaxWords = 10'000'000;
constexpr int kMaxCells = 200'000'000;

// Keys of random streams.
constexpr std::uint64_t kTopicStream = 0x746F706963;
constexpr std::uint64_t kDocumentStream = 0x646F63;

template <typename T>
void require_range(std::string_view name, T value, T least, T most) {
  if (value >= least && value <= most) return;
  throw InputError(fmt::format("{} must be from {} to {}, not {}", name, least, most, value));
}

/// "bababa", "dababa", ...: three or more syllables of plain letters, which every tokenizer keeps.
std::string made_up_word(std::size_t number) {
  constexpr std::string_view kConsonants = "bdgkmnptvz";
  constexpr std::string_view kVowels = "aiu";
  std::string word;
  while (number > 0 || word.size() < 6) {
    for (const std::string_view letters : {kConsonants, kVowels}) {
      word += letters[number % letters.size()];
      number /= letters.size();
    }
  }
  return word;
}

WordTopicCounts draw_topics(const PlantOptions& options) {
  const auto words = static_cast<std::size_t>(options.vocabulary);
  const std::vector<double> beta(words, options.beta);
  std::vector<double> phi(words);
  std::vector<std::vector<std::pair<TopicId, double>>> by_word(words);
  for (TopicId topic = 0; std::cmp_less(topic, options.topics); ++topic) {
    check_interrupt();
    Rng rng = Rng(options.seed).stream(kTopicStream).stream(topic);
    draw_dirichlet(beta, rng, phi);
    for (std::size_t word = 0; word < words; ++word) {
      const double count = phi[word] * kTopicTokens;
      if (count >= 1) by_word[word].emplace_back(topic, count);
    }
  }
  WordTopicCounts counts;
  for (const auto& entries : by_word) {
    for (const auto& [topic, count] : entries) {
      counts.topics.push_back(topic);
      counts.counts.push_back(count);
    }
    counts.offsets.push_back(counts.topics.size());
  }
  return counts;
}

std::size_t first_above(const std::vector<double>& running, double target) {
  return static_cast<std::size_t>(std::ranges::upper_bound(running, target) - running.begin());
}

}  // namespace

Model plant_model(const PlantOptions& options) {
  require_range("topics", options.topics, 1, kMaxTopics);
  require_range("the vocabulary", options.vocabulary, 1,
                std::min(kMaxWords, kMaxCells / options.topics));
  require_range("alpha", options.alpha, kMinPrior, kMaxPrior);
  require_range("beta", options.beta, kMinPrior, kMaxPrior);
  std::vector<std::string> words(static_cast<std::size_t>(options.vocabulary));
  for (std::size_t word = 0; word < words.size(); ++word) words[word] = made_up_word(word);
  return {.vocabulary = Vocabulary(std::move(words)),
          .text = {.pretokenized = true},
          .priors = {std::vector(static_cast<std::size_t>(options.topics), options.alpha),
                     options.beta},
          .counts = draw_topics(options),
          .training = {.seed = options.seed}};
}

Generator::Generator(const Model& model, std::uint64_t seed)
    : rng_(Rng(seed).stream(kDocumentStream)),
      alpha_(model.priors.alpha),
      vocabulary_(model.counts.words()),
      topics_(model.topics()) {
  const TopicWords phi(model);
  std::vector<TopicWords::Entry> entries;
  for (WordId word = 0; word < vocabulary_; ++word) {
    phi.above_floor(word, entries);
    for (const auto& [k, probability] : entries) {
      topics_[k].words.push_back(word);
      topics_[k].running.push_back(probability - phi.floors()[k]);
    }
  }
  for (Topic& topic : topics_) {
    std::partial_sum(topic.running.begin(), topic.running.end(), topic.running.begin());
  }
}

GeneratedDocument Generator::draw(std::uint64_t number, int length) const {
  require_range("a document's length", length, 0, kMaxLength);
  Rng rng = rng_.stream(number);
  GeneratedDocument document{.shares = std::vector<double>(alpha_.size())};
  draw_dirichlet(alpha_, rng, document.shares);
  std::vector<double> running(alpha_.size());
  std::partial_sum(document.shares.begin(), document.shares.end(), running.begin());
  for (int token = 0; token < length; ++token) {
    const std::size_t topic =
        std::min(first_above(running, rng.uniform() * running.back()), running.size() - 1);
    document.topics.push_back(static_cast<TopicId>(topic));
    document.tokens.push_back(draw_word(topics_[topic], rng));
  }
  return document;
}

// What the excesses leave of a topic's mass is its floor, which is the same for every word.
WordId Generator::draw_word(const Topic& topic, Rng& rng) const {
  const std::size_t found = first_above(topic.running, rng.uniform());
  return found < topic.words.size() ? topic.words[found]
                                    : static_cast<WordId>(rng.below(vocabulary_));
}

}  // namespace polya
