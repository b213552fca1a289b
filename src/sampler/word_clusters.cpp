#include "sampler/word_clusters.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "dirichlet/portable_math.hpp"
#include "polya/interrupt.hpp"
#include "sampler/conditional.hpp"
#include "sampler/counts.hpp"
#include "sampler/kernel.hpp"

namespace polya::sampler {
namespace {

constexpr int kRefinements = 2;
constexpr std::size_t kFounderShare = 16;  // One piece in so many is dealt out in turn.
constexpr std::size_t kLeastBatches = 32;
constexpr std::size_t kPiecesPerTask = 4;
constexpr std::size_t kScoredTokens = 128;

using DocumentId = WordId;  // The corpus is read the other way round.

/// Every so many tokens of a word, as the documents that they are in, rising.
struct Piece {
  DocumentId operator[](std::size_t token) const { return first[token * stride]; }

  const DocumentId* first;
  std::uint32_t stride;
  std::uint32_t size;
  std::uint32_t number;
  bool seed = false;
};

// The inverse root, but for a slight favour to large clusters. Without it, a corpus of a few long
// documents starts at a lower likelihood, which the chain is slow to make up.
float size_weight(std::uint64_t tokens) {
  constexpr double kExponent = -0.49;
  return static_cast<float>(
      portable::exp(kExponent * portable::log(static_cast<double>(tokens + 1))));
}

/// For each word, the document of each of its tokens.
Documents transposed(const Documents& documents, std::size_t vocabulary) {
  Documents by_word{std::vector<DocumentId>(documents.tokens.size()),
                    std::vector<std::uint64_t>(vocabulary + 2)};
  std::vector<std::uint64_t>& offsets = by_word.offsets;
  for (const WordId word : documents.tokens) ++offsets[word + 2];
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  for (DocumentId d = 0; d < documents.size(); ++d) {
    for (const WordId word : documents[d]) by_word.tokens[offsets[word + 1]++] = d;
  }
  offsets.pop_back();
  return by_word;
}

/// Counts with a row for each document.
Counts document_counts(const Documents& documents, std::size_t clusters, const Workers& workers) {
  Share rows{.ranks = alone()};
  for (std::size_t d = 0; d < documents.size(); ++d)
    rows.frequencies.push_back(documents[d].size());
  // The narrow kernel's rows of floats would take twice the room, and nothing is drawn from these.
  const std::size_t width = std::max(clusters, kMaxNarrowTopics + 1);
  const TableShape shape = table_shape(width, documents.size(), documents.tokens.size());
  return {clusters, rows, {}, shape, workers};
}

// A piece goes to the cluster k with the greatest Σ √(n_dk / n_k) / √n_d over its tokens: a
// Bhattacharyya affinity in which long documents count for less. Its own tokens are left out.
class KMeans {
 public:
  KMeans(const Documents& documents, std::size_t vocabulary, std::size_t clusters,
         const Workers& workers)
      : by_word_(transposed(documents, vocabulary)),
        counts_(document_counts(documents, clusters, workers)) {
    cut_pieces(documents.tokens.size() / clusters + 1);
    clusters_.by_size.resize(vectors_for(clusters) * kWidth);
    for (std::size_t d = 0; d < documents.size(); ++d)
      by_length_.push_back(1 / std::sqrt(static_cast<float>(documents[d].size())));
    for (int w = 0; w < workers.size(); ++w)
      scores_.emplace_back(clusters_.by_size.size() + kWidth);
  }

  /// Seed words and the most frequent words found the clusters, and rarer ones join them.
  void grow(std::span<const WordPrior> seeds, Rng rng) {
    const std::size_t founders = deal(seeds, rng);
    in_batches(founders, true, [&](const Piece& piece, int worker) {
      const bool founder = &piece < pieces_.data() + founders;
      assign(piece, founder ? cluster_of(piece) : nearest(piece, false, worker), worker);
    });
  }

  void refine() {
    in_batches(0, false, [&](const Piece& piece, int worker) {
      if (piece.seed) return;
      const TopicId best = nearest(piece, true, worker);
      if (best != cluster_of(piece)) assign(piece, best, worker);
    });
  }

  WordClusters clusters() && { return std::move(clusters_); }

 private:
  TopicId& cluster_of(const Piece& piece) { return clusters_.by_piece[piece.number]; }

  void cut_pieces(std::uint64_t longest) {
    for (WordId word = 0; word < by_word_.size(); ++word) {
      const std::span tokens = by_word_[word];
      const auto parts = static_cast<std::uint32_t>((tokens.size() + longest - 1) / longest);
      for (std::uint32_t part = 0; part < parts; ++part) {
        const auto size = static_cast<std::uint32_t>((tokens.size() - part + parts - 1) / parts);
        pieces_.push_back({&tokens[part], parts, size, static_cast<std::uint32_t>(pieces_.size())});
      }
      clusters_.first_piece.push_back(pieces_.size());
    }
    clusters_.by_piece.resize(pieces_.size());
  }

  // Puts the pieces in order, gives each a cluster in turn, and returns how many are founders.
  std::size_t deal(std::span<const WordPrior> seeds, Rng rng) {
    std::vector<TopicId> unseeded(counts_.totals().size());
    std::iota(unseeded.begin(), unseeded.end(), 0);
    for (const WordPrior& seed : seeds) {
      std::erase(unseeded, seed.topic);
      const std::size_t first = clusters_.first_piece[seed.word];
      for (Piece& piece : std::span(pieces_).subspan(first, clusters_.of(seed.word).size())) {
        piece.seed = true;
        cluster_of(piece) = seed.topic;
      }
    }
    rng.shuffle(std::span(pieces_));
    std::ranges::stable_sort(pieces_, std::greater(), [](const Piece& piece) {
      return std::pair(piece.seed, std::bit_width(piece.size));
    });
    const std::size_t seeded = std::ranges::count_if(pieces_, &Piece::seed);
    for (std::size_t p = seeded; p < pieces_.size(); ++p) {
      cluster_of(pieces_[p]) =
          unseeded.empty() ? p % counts_.totals().size() : unseeded[(p - seeded) % unseeded.size()];
    }
    const std::size_t turns = pieces_.size() / kFounderShare / counts_.totals().size() + 1;
    return std::min(pieces_.size(), seeded + turns * unseeded.size());
  }

  // The pieces of a batch do not see each other move, so it is a small share of those before it.
  std::vector<std::size_t> cut_batches(std::size_t founders) const {
    std::vector<std::size_t> cuts{0};
    std::uint64_t tokens = 0;
    for (std::size_t end = 1; end <= pieces_.size(); ++end) {
      tokens += pieces_[end - 1].size;
      if (end == founders || end == pieces_.size() || end > cuts.back() + cuts.back() / 4 ||
          tokens > by_word_.tokens.size() / kLeastBatches) {
        cuts.push_back(end);
        tokens = 0;
      }
    }
    return cuts;
  }

  template <typename Place>
  void in_batches(std::size_t founders, bool arrivals, Place place) {
    const std::vector<std::size_t> cuts = cut_batches(founders);
    const auto tasks = [&](std::uint64_t batch) {
      return (cuts[batch + 1] - cuts[batch] + kPiecesPerTask - 1) / kPiecesPerTask;
    };
    const auto run = [&](std::uint64_t batch, std::size_t task, int worker) {
      if (task < scores_.size()) check_interrupt();
      const std::size_t first = cuts[batch] + task * kPiecesPerTask;
      const std::span own(&pieces_[first], std::min(kPiecesPerTask, cuts[batch + 1] - first));
      for (const Piece& piece : own) __builtin_prefetch(piece.first);
      for (const Piece& piece : own) place(piece, worker);
    };
    const auto weigh_sizes = [&] {
      std::ranges::transform(counts_.totals(), clusters_.by_size.begin(), size_weight);
    };
    counts_.run({cuts.size() - 1, arrivals, tasks, run, weigh_sizes});
  }

  /// A piece's documents, each once; of a large piece only some.
  struct Scored {
    std::array<WeightedRow, kScoredTokens> rows;
    std::array<float, kScoredTokens> repeats;  // The piece's tokens in each.
    std::size_t size = 0;
  };

  void pick_documents(const Piece& piece, Scored& scored) const {
    const std::size_t step = (piece.size + kScoredTokens - 1) / kScoredTokens;
    for (std::size_t token = 0; token < piece.size;) {
      const DocumentId document = piece[token];
      std::size_t begin = token;
      while (begin > 0 && piece[begin - 1] == document) --begin;
      std::size_t end = token + 1;
      while (end < piece.size && piece[end] == document) ++end;
      float hits = 0;
      for (; token < end; token += step) ++hits;
      scored.rows[scored.size] = {document, hits * by_length_[document]};
      scored.repeats[scored.size++] = static_cast<float>(end - begin);
    }
  }

  // The cluster that the piece has, if no other has any of its documents.
  TopicId nearest(const Piece& piece, bool is_member, int worker) {
    Scored scored;
    pick_documents(piece, scored);
    const WordTable& table = counts_.table(worker);
    const std::span scores = scores_[worker].span().first(clusters_.by_size.size());
    sum_affinities(table, std::span(scored.rows).first(scored.size), clusters_.by_size,
                   scores.data());
    const TopicId own = cluster_of(piece);
    if (is_member) {
      float sum = 0;
      for (std::size_t i = 0; i < scored.size; ++i) {
        const auto [document, weight] = scored.rows[i];
        sum += kSquareRoot(table.cell(document, own) - scored.repeats[i]) * weight;
      }
      scores[own] = sum * size_weight(counts_.totals()[own] - piece.size);
    }
    const std::size_t best = first_largest(scores);
    return scores[best] > 1e-12F ? static_cast<TopicId>(best) : own;
  }

  void assign(const Piece& piece, TopicId cluster, int worker) {
    const TopicId old = std::exchange(cluster_of(piece), cluster);
    Move* moves = counts_.room(worker, piece.size);
    for (std::size_t token = 0; token < piece.size; ++token)
      moves[token] = {piece[token], old, cluster};
    counts_.post(worker, piece.size);
  }

  Documents by_word_;
  Counts counts_;
  std::vector<Piece> pieces_;
  WordClusters clusters_;
  std::vector<float> by_length_;
  std::vector<Pages<float>> scores_;
};

}  // namespace

WordClusters cluster_words(Documents documents, std::size_t vocabulary, std::size_t clusters,
                           std::span<const WordPrior> seeds, Rng rng, const Workers& workers) {
  KMeans k_means(std::exchange(documents, {}), vocabulary, clusters, workers);
  k_means.grow(seeds, rng);
  for (int pass = 0; pass < kRefinements; ++pass) k_means.refine();
  return std::move(k_means).clusters();
}

}  // namespace polya::sampler
