#include "polya/coherence.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "evaluate/window_counts.hpp"
#include "model/document_batches.hpp"
#include "polya/error.hpp"
#include "support/workers.hpp"

namespace polya {
namespace {

constexpr double kEpsilon = 1e-12;
constexpr std::size_t kMaxPairs = 25'000'000;
constexpr std::size_t kBatchTokens = 1 << 22;

// For NPMI, UMass and C_V.
constexpr std::array<std::size_t, 3> kWindows{10, WindowCounts::kWholeDocument, 110};

/// The probabilities of one topic's words under one size of window.
struct TopicCounts {
  const WindowCounts& counts;
  std::span<const RankedWord> list;
  std::size_t words = list.size();

  double p(std::size_t i, std::size_t j) const {
    return counts.probability(list[i].word, list[j].word);
  }

  // ln((P(i, j) + e) / P(j)); an absent word is no evidence either way.
  double log_conditional(std::size_t i, std::size_t j) const {
    return p(j, j) == 0 ? 0 : std::log((p(i, j) + kEpsilon) / p(j, j));
  }

  // ln((P(i, j) + e) / (P(i) P(j))) / -ln(P(i, j) + e)
  double npmi(std::size_t i, std::size_t j) const {
    const double apart = p(i, i) * p(j, j);
    if (apart == 0) return 0;
    if (p(i, j) == 1) return 1;
    return std::log((p(i, j) + kEpsilon) / apart) / -std::log(p(i, j) + kEpsilon);
  }

  /// The mean over the pairs j < i.
  double mean(double (TopicCounts::*score)(std::size_t, std::size_t) const) const {
    double sum = 0;
    for (std::size_t i = 0; i < words; ++i) {
      for (std::size_t j = 0; j < i; ++j) sum += (this->*score)(i, j);
    }
    return 2 * sum / static_cast<double>(words * (words - 1));
  }

  // The mean cosine between each word's vector of NPMIs and their sum (Röder et al. 2015).
  double cv() const {
    std::vector<std::vector<double>> vectors(words, std::vector<double>(words));
    std::vector<double> all(words);
    for (std::size_t i = 0; i < words; ++i) {
      for (std::size_t j = 0; j < words; ++j) all[j] += vectors[i][j] = npmi(i, j);
    }
    const auto dot = [](const auto& a, const auto& b) {
      return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
    };
    double sum = 0;
    for (const auto& own : vectors) {
      const double norms = std::sqrt(dot(own, own) * dot(all, all));
      if (norms > 0) sum += dot(own, all) / norms;
    }
    return sum / static_cast<double>(words);
  }
};

int checked_words(const Model& model, int words) {
  const auto most = static_cast<int>(std::sqrt(kMaxPairs / model.topics()));
  if (words < 2 || words > most) {
    throw InputError(fmt::format("coherence of {} topics takes from 2 to {} top words, not {}",
                                 model.topics(), most, words));
  }
  return words;
}

}  // namespace

struct CoherenceCounter::State {
  State(const Model& model, const CoherenceOptions& options)
      : vocabulary(model.counts.words()),
        workers(options.threads),
        index(model, checked_words(model, options.words)),
        pairs(model, index) {
    const std::size_t fit_in_memory = kMaxPairs / std::max<std::size_t>(1, pairs.size());
    const std::vector measures(options.npmi_only ? 1 : kWindows.size(), WindowCounts(pairs));
    parts =
        std::vector(std::min(fit_in_memory, static_cast<std::size_t>(workers.size())), measures);
  }

  std::size_t vocabulary;
  Workers workers;
  TopWordIndex index;
  TopWordPairs pairs;
  /// Each part counts its own documents, once for each of kWindows. The counts are whole numbers,
  /// so their sums do not depend on the split.
  std::vector<std::vector<WindowCounts>> parts;
};

CoherenceCounter::CoherenceCounter(const Model& model, const CoherenceOptions& options)
    : state_(std::make_unique<State>(model, options)) {}

CoherenceCounter::~CoherenceCounter() = default;

void CoherenceCounter::add(const Documents& documents, bool has_word_order) {
  require_known(documents.tokens, state_->vocabulary);
  auto& parts = state_->parts;
  const auto count_batch = [&](std::size_t begin, std::size_t end) {
    state_->workers.for_each(parts.size(), [&](std::size_t part, int) {
      for (std::size_t d = begin + part; d < end; d += parts.size()) {
        for (std::size_t measure = 0; WindowCounts & counts : parts[part]) {
          counts.add(documents[d],
                     has_word_order ? kWindows[measure++] : WindowCounts::kWholeDocument);
        }
      }
    });
  };
  for_each_batch(documents, documents.size(), kBatchTokens, count_batch);
}

std::vector<Coherence> CoherenceCounter::result() const {
  std::vector<WindowCounts> counts = state_->parts.front();
  for (const auto& part : std::span(state_->parts).subspan(1)) {
    for (std::size_t measure = 0; measure < counts.size(); ++measure)
      counts[measure].add(part[measure]);
  }
  std::vector<Coherence> topics(state_->index.topics());
  for (std::size_t topic = 0; topic < topics.size(); ++topic) {
    const std::span<const RankedWord> list = state_->index.list(topic);
    if (list.size() < 2) continue;
    const auto by = [&](std::size_t measure) { return TopicCounts{counts[measure], list}; };
    topics[topic].npmi = by(0).mean(&TopicCounts::npmi);
    if (counts.size() == 1) continue;
    topics[topic].umass = by(1).mean(&TopicCounts::log_conditional);
    topics[topic].cv = by(2).cv();
  }
  return topics;
}

std::vector<Coherence> coherence(const Model& model, const Corpus& corpus,
                                 const CoherenceOptions& options) {
  CoherenceCounter counter(model, options);
  counter.add(corpus.documents, corpus.has_word_order);
  return counter.result();
}

Coherence mean(std::span<const Coherence> topics) {
  Coherence result;
  const auto count = static_cast<double>(topics.size());
  for (const Coherence& topic : topics) {
    result.umass += topic.umass / count;
    result.npmi += topic.npmi / count;
    result.cv += topic.cv / count;
  }
  return result;
}

}  // namespace polya
