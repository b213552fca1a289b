#include "sampler/start.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "polya/interrupt.hpp"
#include "sampler/conditional.hpp"
#include "sampler/kernel.hpp"
#include "sampler/pieces.hpp"
#include "sampler/word_blocks.hpp"

namespace polya::sampler {
namespace {

constexpr std::size_t kLeastBatches = 32;
constexpr std::uint64_t kBatchTokens = 1 << 19;  // Their moves are all in memory at once.
constexpr std::size_t kPiecesPerTask = 8;
constexpr std::uint64_t kScoredTokens = 64;  // Tokens has spread a document's words evenly.

// A piece goes to the cluster k with the greatest Σ √(n_wk / n_k) / √n_w over its tokens: a
// Bhattacharyya affinity in which common words count for less. Its own tokens are left out.
class Clusters {
 public:
  Clusters(Tokens& tokens, Counts& counts, PieceOrder order, const Workers& workers)
      : tokens_(tokens),
        counts_(counts),
        topics_(counts.totals().size()),
        order_(std::move(order)),
        batches_(std::max<std::size_t>(kLeastBatches, tokens.all_tokens / kBatchTokens)),
        by_size_(vectors_for(topics_) * kWidth) {
    for (const std::uint64_t frequency : tokens.frequencies)
      by_rarity_.push_back(inverse_root(frequency));
    for (int w = 0; w < workers.size(); ++w) {
      scratch_.push_back(
          {Pages<float>(by_size_.size() + kWidth), std::vector<std::uint32_t>(by_rarity_.size())});
    }
  }

  /// The founders, then batches that grow with the clusters.
  void grow() {
    const std::size_t founders = order_.founders;
    const std::size_t largest = order_.places / batches_ + 1;
    std::vector<std::size_t> cuts{0};
    while (cuts.back() < order_.places) {
      const std::size_t step =
          cuts.back() < founders ? founders - cuts.back() : cuts.back() / 4 + 1;
      cuts.push_back(std::min(order_.places, cuts.back() + std::min(step, largest)));
    }
    in_batches(cuts, true, [&](Piece piece, int worker) {
      const auto dealt = static_cast<TopicId>(piece.place % topics_);
      assign(piece, piece.place < founders ? dealt : nearest(piece, dealt, false, worker), worker);
    });
  }

  void refine() {
    in_batches(equal_batches(), false, [&](Piece piece, int worker) {
      const TopicId own = tokens_.topics[piece.begin];
      const TopicId best = nearest(piece, own, true, worker);
      if (best != own) assign(piece, best, worker);
    });
  }

  /// Sends half of the tokens, at random, to the cluster that is most typical of their word.
  void gather_words(Rng rng, const Workers& workers) {
    std::vector<TopicId> home(by_rarity_.size());
    for_own_blocks(home.size(), workers, alone(), [&](WordBlock block, int) {
      for (WordId word = block.begin; word < block.end; ++word) {
        float best = 0;
        counts_.table().for_each_count(word, [&](TopicId topic, std::uint64_t count) {
          const float affinity = static_cast<float>(count) * by_size_[topic];
          home[word] = affinity > best ? topic : home[word];
          best = std::max(best, affinity);
        });
      }
    });
    in_batches(equal_batches(), false, [&](Piece piece, int worker) {
      const Tokens::Words words = tokens_.words();
      Rng coins = rng.stream(piece.place);
      Move* moves = counts_.room(worker, piece.end - piece.begin);
      std::size_t moved = 0;
      for (std::uint64_t t = piece.begin; t < piece.end; ++t) {
        const TopicId choices[] = {tokens_.topics[t], home[words[t]]};
        tokens_.topics[t] = choices[coins() >> 63];
        moves[moved] = {words[t], choices[0], tokens_.topics[t]};
        moved += tokens_.topics[t] != choices[0] ? 1 : 0;
      }
      counts_.post(worker, moved);
    });
  }

 private:
  struct alignas(64) Scratch {
    Pages<float> scores;
    std::vector<std::uint32_t> repeats;  // Of each word in the piece at hand.
  };

  static float inverse_root(std::uint64_t count) {
    return 1 / std::sqrt(static_cast<float>(count + 1));
  }

  std::vector<std::size_t> equal_batches() const {
    std::vector<std::size_t> cuts;
    const std::size_t batches = std::min(batches_, order_.places);
    for (std::size_t b = 0; b <= batches; ++b) cuts.push_back(order_.places * b / batches);
    return cuts;
  }

  // `cuts` are places, among the pieces of all ranks.
  template <typename Place>
  void in_batches(std::vector<std::size_t> cuts, bool arrivals, Place place) {
    const std::span pieces(order_.own);
    for (std::size_t& cut : cuts)
      cut = std::ranges::lower_bound(pieces, cut, {}, &Piece::place) - pieces.begin();
    const auto tasks = [&](std::uint64_t batch) {
      return (cuts[batch + 1] - cuts[batch] + kPiecesPerTask - 1) / kPiecesPerTask;
    };
    const auto run = [&](std::uint64_t batch, std::size_t task, int worker) {
      if (task < scratch_.size()) check_interrupt();
      const std::size_t first = cuts[batch] + task * kPiecesPerTask;
      const std::size_t end = std::min(cuts[batch + 1], first + kPiecesPerTask);
      for (const Piece piece : pieces.subspan(first, end - first)) {
        for (const std::uint64_t token : {piece.begin, (piece.begin + piece.end) / 2, piece.end}) {
          __builtin_prefetch(tokens_.low.data() + token);
          __builtin_prefetch(tokens_.topics.data() + token, 1);
        }
      }
      for (std::size_t p = first; p < end; ++p) place(pieces[p], worker);
    };
    const auto weigh_sizes = [&] {
      std::ranges::transform(counts_.totals(), by_size_.begin(), inverse_root);
    };
    counts_.run({cuts.size() - 1, arrivals, tasks, run, weigh_sizes});
  }

  // Returns `otherwise` if no cluster has any of the piece's words.
  TopicId nearest(Piece piece, TopicId otherwise, bool is_member, int worker) {
    Scratch& scratch = scratch_[worker];
    const std::uint64_t scored_end = std::min(piece.end, piece.begin + kScoredTokens);
    WordId words[kScoredTokens];
    for (std::uint64_t t = piece.begin; t < scored_end; ++t)
      words[t - piece.begin] = tokens_.words()[t];
    const std::span scored(words, scored_end - piece.begin);
    sum_affinities(counts_.table(worker), scored, by_rarity_, by_size_, scratch.scores.data());
    if (is_member) scratch.scores[otherwise] = own_affinity(piece, scored, otherwise, worker);
    const std::size_t best = first_largest(scratch.scores.span().first(by_size_.size()));
    return scratch.scores[best] > 1e-12F ? static_cast<TopicId>(best) : otherwise;
  }

  float own_affinity(Piece piece, std::span<const WordId> scored, TopicId own, int worker) {
    std::vector<std::uint32_t>& repeats = scratch_[worker].repeats;
    const Tokens::Words words = tokens_.words();
    for (std::uint64_t t = piece.begin; t < piece.end; ++t) ++repeats[words[t]];
    float sum = 0;
    for (const WordId word : scored) {
      const float others =
          counts_.table(worker).cell(word, own) - static_cast<float>(repeats[word]);
      sum += kSquareRoot(std::max(others, 0.0F)) * by_rarity_[word];
    }
    for (std::uint64_t t = piece.begin; t < piece.end; ++t) repeats[words[t]] = 0;
    return sum * inverse_root(counts_.totals()[own] - (piece.end - piece.begin));
  }

  void assign(Piece piece, TopicId topic, int worker) {
    const Tokens::Words words = tokens_.words();
    Move* moves = counts_.room(worker, piece.end - piece.begin);
    for (std::uint64_t t = piece.begin; t < piece.end; ++t) {
      *moves++ = {words[t], std::exchange(tokens_.topics[t], topic), topic};
    }
    counts_.post(worker, piece.end - piece.begin);
  }

  Tokens& tokens_;
  Counts& counts_;
  std::size_t topics_;
  PieceOrder order_;
  std::size_t batches_;
  std::vector<float> by_size_;
  std::vector<float> by_rarity_;
  std::vector<Scratch> scratch_;
};

}  // namespace

void start_from_clusters(Tokens& tokens, Counts& counts, std::span<const WordPrior> seeds, Rng rng,
                         const Workers& workers) {
  Clusters clusters(tokens, counts, order_pieces(tokens, counts.totals().size(), seeds, rng),
                    workers);
  clusters.grow();
  clusters.refine();
  clusters.gather_words(rng.stream(0), workers);
}

}  // namespace polya::sampler
