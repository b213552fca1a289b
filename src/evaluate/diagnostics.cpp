#include "polya/diagnostics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "evaluate/top_word_index.hpp"
#include "model/exclusivity.hpp"
#include "polya/error.hpp"
#include "polya/interrupt.hpp"

namespace polya {
namespace {

using Topics = std::vector<TopicDiagnostics>;

constexpr int kComparedWords = 25;          // For diversity and duplicates.
constexpr double kTinyPart = 0.05;          // Of an even share of the tokens.
constexpr double kBackgroundPart = 0.6;     // Of the median topic's distance from the corpus.
constexpr double kIncoherentMargin = 0.15;  // Below the median topic's NPMI.
constexpr double kDuplicateOverlap = 0.7;

void measure_sizes(const TopicWords& phi, Topics& topics) {
  const double tokens = std::accumulate(phi.sizes().begin(), phi.sizes().end(), 0.0);
  for (std::size_t k = 0; k < topics.size(); ++k) {
    topics[k].tokens = phi.sizes()[k];
    topics[k].share = tokens > 0 ? phi.sizes()[k] / tokens : 0;
    topics[k].tiny =
        topics[k].tokens < 1 || topics[k].share * static_cast<double>(topics.size()) < kTinyPart;
  }
}

// sum_w p ln(p / p(w)), where p = n_kw / n_k and p(w) = n_w / N
void measure_corpus_distance(const Model& model, const TopicWords& phi, Topics& topics) {
  for (WordId word = 0; word < phi.words(); ++word) {
    const double frequency = phi.frequency(word);
    const auto listed = model.counts.topics_of(word);
    const auto counts = model.counts.counts_of(word);
    for (std::size_t i = 0; i < listed.size(); ++i) {
      TopicDiagnostics& topic = topics[listed[i]];
      topic.corpus_distance +=
          counts[i] / topic.tokens * (std::log(counts[i] / frequency) - std::log(topic.share));
    }
  }
}

void measure_exclusivity(const Model& model, const TopicWords& phi, int words, Topics& topics) {
  const Exclusivity exclusivity(phi);
  const auto lists = top_words(model, {.words = words});
  std::vector<TopicWords::Entry> entries;
  for (std::size_t k = 0; k < topics.size(); ++k) {
    for (const RankedWord& entry : lists[k]) {
      phi.above_floor(entry.word, entries);
      topics[k].exclusivity += entry.probability / exclusivity.denominator(entries) /
                               static_cast<double>(lists[k].size());
    }
  }
}

/// The median over the topics that are not tiny.
template <typename Measure>
double typical(const Topics& topics, const Measure& measure) {
  std::vector<double> values;
  for (std::size_t k = 0; k < topics.size(); ++k) {
    if (!topics[k].tiny) values.push_back(measure(k));
  }
  if (values.empty()) return 0;
  const auto middle = values.begin() + (std::ssize(values) - 1) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

// Both bars follow the model's own topics, as the measures vary widely with the text and with K.
void flag_junk(std::span<const Coherence> coherence, Topics& topics) {
  const double distance = typical(topics, [&](std::size_t k) { return topics[k].corpus_distance; });
  for (TopicDiagnostics& topic : topics) {
    topic.background =
        !topic.tiny && distance > 0 && topic.corpus_distance < kBackgroundPart * distance;
  }
  if (coherence.empty()) return;
  const double npmi = typical(topics, [&](std::size_t k) { return coherence[k].npmi; });
  for (std::size_t k = 0; k < topics.size(); ++k) {
    topics[k].coherence = coherence[k];
    topics[k].incoherent = coherence[k].npmi < std::min(0.0, npmi - kIncoherentMargin);
  }
}

void flag_duplicates(const TopWordIndex& index, Topics& topics) {
  for (std::size_t k = 0; k < topics.size(); ++k) {
    if (index.list(k).empty()) continue;
    check_interrupt();
    const std::vector<double> overlaps = index.overlaps(index.list(k));
    double closest = kDuplicateOverlap;
    for (std::size_t other = 0; other < topics.size(); ++other) {
      const bool larger = std::pair(topics[other].tokens, k) > std::pair(topics[k].tokens, other);
      if (!larger || overlaps[other] <= closest) continue;
      closest = overlaps[other];
      topics[k].duplicate_of = other;
    }
  }
}

double diversity(const TopWordIndex& index, std::size_t vocabulary) {
  double distinct = 0;
  double all = 0;
  for (WordId word = 0; word < vocabulary; ++word) {
    distinct += index.places(word).empty() ? 0 : 1;
    all += static_cast<double>(index.places(word).size());
  }
  return all > 0 ? distinct / all : 0;
}

}  // namespace

std::vector<std::string> TopicDiagnostics::flags() const {
  std::vector<std::string> names;
  if (tiny) names.emplace_back("tiny");
  if (background) names.emplace_back("background");
  if (incoherent) names.emplace_back("incoherent");
  if (duplicate_of) names.push_back(fmt::format("duplicate of {}", *duplicate_of));
  return names;
}

Diagnostics diagnose(const Model& model, std::span<const Coherence> coherence, int words) {
  if (!coherence.empty() && coherence.size() != model.topics()) {
    throw InputError("give one coherence for each topic of the model, or none");
  }
  const TopicWords phi(model);
  const TopWordIndex index(model, kComparedWords);
  Diagnostics result{.topics = Topics(model.topics()), .diversity = diversity(index, phi.words())};
  measure_sizes(phi, result.topics);
  measure_corpus_distance(model, phi, result.topics);
  measure_exclusivity(model, phi, words, result.topics);
  flag_junk(coherence, result.topics);
  flag_duplicates(index, result.topics);
  for (const TopicDiagnostics& topic : result.topics) {
    result.exclusivity += topic.exclusivity / static_cast<double>(model.topics());
  }
  if (!coherence.empty()) result.coherence = mean(coherence);
  return result;
}

}  // namespace polya
