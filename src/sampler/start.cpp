#include "sampler/start.hpp"

#include <algorithm>
#include <vector>

#include "polya/interrupt.hpp"
#include "sampler/document_sample.hpp"
#include "sampler/word_clusters.hpp"

namespace polya::sampler {
namespace {

constexpr std::uint64_t kSampleTokens = 1 << 21;
constexpr std::uint64_t kSampleTokenBytes = 16;
constexpr std::uint64_t kSampleDocumentBytes = 100;
constexpr std::uint64_t kTokensPerTask = 1 << 14;
constexpr std::uint64_t kKeptEvery = 3;  // One token in so many stays in its word's cluster.
constexpr int kRivals = 4;
constexpr int kRivalBits = 64 / kRivals;  // One random number picks them all.
constexpr std::uint64_t kMostCandidates = 1 << kRivalBits;

/// Gives the tokens of one document after another their topics. One serves one thread.
class Starter {
 public:
  Starter(Tokens& tokens, const WordClusters& clusters, std::size_t topics)
      : tokens_(tokens), clusters_(clusters), affinities_(topics) {}

  void start(std::size_t document, Rng rng) {
    const Tokens::Words words = tokens_.words();
    const std::uint64_t first = tokens_.offsets[document];
    const std::uint64_t end = tokens_.offsets[document + 1];
    candidates_.clear();
    unsettled_.clear();
    for (std::uint64_t t = first; t < end; ++t) {
      const std::span pieces = clusters_.of(words[t]);
      if (pieces.empty()) {
        unsettled_.push_back(t);
        continue;
      }
      const TopicId topic = pieces[rng.below(pieces.size())];
      tokens_.topics[t] = topic;
      if (candidates_.size() == kMostCandidates) continue;
      candidates_.push_back(topic);
      affinities_[topic] += clusters_.by_size[topic];
    }
    if (candidates_.empty()) candidates_.push_back(rng.below(affinities_.size()));
    for (const std::uint64_t t : unsettled_) tokens_.topics[t] = typical(rng());
    for (std::uint64_t t = first; t < end; ++t) {
      if ((t - first) % kKeptEvery != 0) tokens_.topics[t] = typical(rng());
    }
    for (const TopicId topic : candidates_) affinities_[topic] = 0;
  }

 private:
  // The best of a few, not of all: a long document must not make a topic its own.
  TopicId typical(std::uint64_t random) const {
    TopicId best = 0;
    float most = -1;
#pragma GCC unroll 4
    for (int rival = 0; rival < kRivals; ++rival, random >>= kRivalBits) {
      const TopicId topic =
          candidates_[random % kMostCandidates * candidates_.size() >> kRivalBits];
      best = affinities_[topic] > most ? topic : best;
      most = std::max(most, affinities_[topic]);
    }
    return best;
  }

  Tokens& tokens_;
  const WordClusters& clusters_;
  std::vector<TopicId> candidates_;       // The clusters of the document's tokens.
  std::vector<float> affinities_;         // For each cluster, n_dk / √n_k.
  std::vector<std::uint64_t> unsettled_;  // Tokens of words that the sample lacks.
};

}  // namespace

void start_from_clusters(Tokens& tokens, std::size_t topics, std::span<const WordPrior> seeds,
                         Rng rng, const Workers& workers) {
  const WordClusters clusters =
      cluster_words(DocumentSample(tokens, kSampleTokens).documents, tokens.frequencies.size(),
                    topics, seeds, rng, workers);
  const auto start_range = [&](std::size_t begin, std::size_t end, int) {
    check_interrupt();
    Starter starter(tokens, clusters, topics);
    for (std::size_t d = begin; d < end; ++d)
      starter.start(d, rng.stream(0).stream(tokens.numbers[d]));
  };
  // Tasks are short, so that an interrupt is soon noticed.
  const std::size_t grain = tokens.documents() / (tokens.size() / kTokensPerTask + 1) + 1;
  workers.for_ranges(tokens.documents(), grain, start_range);
}

std::uint64_t start_bytes(const Share& share) {
  const std::uint64_t tokens = std::min(share.all_tokens, kSampleTokens);
  const std::uint64_t mean_length = share.all_tokens / share.all_documents;
  return tokens * kSampleTokenBytes + tokens / mean_length * kSampleDocumentBytes;
}

}  // namespace polya::sampler
