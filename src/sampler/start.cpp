#include "sampler/start.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include "polya/interrupt.hpp"
#include "sampler/conditional.hpp"
#include "sampler/kernel.hpp"

namespace polya::sampler {
namespace {

constexpr std::size_t kFounderShare = 16;   // One piece in so many is dealt out at random.
constexpr std::size_t kSeededFounders = 4;  // For each topic, at least, where some are seeded.
constexpr std::size_t kBatches = 32;
constexpr std::size_t kPiecesPerTask = 8;
constexpr std::size_t kWordsPerTask = 256;
constexpr std::uint64_t kScoredTokens = 64;  // Tokens has spread a document's words evenly.

/// A document, or part of one that would fill more than half a topic.
struct Piece {
  std::uint64_t begin;
  std::uint64_t end;
};

std::vector<Piece> cut_pieces(const Tokens& tokens, std::size_t topics) {
  const std::uint64_t longest = std::max<std::uint64_t>(1, tokens.size() / topics / 2);
  std::vector<Piece> pieces;
  for (std::size_t d = 0; d < tokens.documents(); ++d) {
    const std::uint64_t first = tokens.offsets[d];
    const std::uint64_t length = tokens.offsets[d + 1] - first;
    const std::uint64_t parts = (length + longest - 1) / longest;
    for (std::uint64_t part = 0; part < parts; ++part) {
      pieces.push_back({first + length * part / parts, first + length * (part + 1) / parts});
    }
  }
  return pieces;
}

// A piece goes to the cluster k with the greatest Σ √(n_wk / n_k) / √n_w over its tokens: a
// Bhattacharyya affinity in which common words count for less. Its own tokens are left out.
class Clusters {
 public:
  Clusters(Tokens& tokens, Counts& counts, Rng rng, const Workers& workers)
      : tokens_(tokens),
        counts_(counts),
        topics_(counts.totals().size()),
        pieces_(cut_pieces(tokens, topics_)),
        founders_(std::min(pieces_.size(), std::max(topics_, pieces_.size() / kFounderShare))),
        by_size_(vectors_for(topics_) * kWidth) {
    rng.shuffle(std::span(pieces_));
    for (const std::uint64_t frequency : tokens.frequencies)
      by_rarity_.push_back(inverse_root(frequency));
    for (int w = 0; w < workers.size(); ++w) {
      scratch_.push_back(
          {Pages<float>(by_size_.size() + kWidth), std::vector<std::uint32_t>(by_rarity_.size())});
    }
  }

  /// Makes the pieces that are richest in a topic's seed words its founders.
  void pick_founders(std::span<const WordPrior> seeds) {
    if (seeds.empty()) return;
    founders_ = std::min(pieces_.size(), std::max(founders_, kSeededFounders * topics_));
    std::map<TopicId, std::vector<bool>> seeds_of;
    for (const WordPrior& seed : seeds) {
      seeds_of.try_emplace(seed.topic, by_rarity_.size()).first->second[seed.word] = true;
    }
    std::vector<float> richness(pieces_.size());
    std::vector<bool> chosen(pieces_.size());
    for (const auto& [topic, is_seed] : seeds_of) {
      for (std::size_t p = 0; p < pieces_.size(); ++p) {
        const auto [begin, end] = pieces_[p];
        float found = 0;
        for (std::uint64_t t = begin; t < end; ++t) found += is_seed[tokens_.words()[t]] ? 1 : 0;
        richness[p] = chosen[p] ? 0 : found * inverse_root(end - begin);
      }
      for (std::size_t place = topic; place < founders_; place += topics_) {
        const auto richest = std::ranges::max_element(richness);
        if (*richest == 0) break;
        std::swap(pieces_[place], pieces_[richest - richness.begin()]);
        *richest = richness[place];
        richness[place] = 0;
        chosen[place] = true;
      }
    }
  }

  /// The founders, then batches that grow with the clusters.
  void grow() {
    const std::size_t largest = pieces_.size() / kBatches + 1;
    std::vector<std::size_t> cuts{0};
    while (cuts.back() < pieces_.size()) {
      const std::size_t step =
          cuts.back() < founders_ ? founders_ - cuts.back() : cuts.back() / 4 + 1;
      cuts.push_back(std::min(pieces_.size(), cuts.back() + std::min(step, largest)));
    }
    in_batches(cuts, true, [&](std::size_t p, int worker) {
      const auto dealt = static_cast<TopicId>(p % topics_);
      assign(pieces_[p], p < founders_ ? dealt : nearest(pieces_[p], dealt, false, worker), worker);
    });
  }

  void refine() {
    in_batches(equal_batches(), false, [&](std::size_t p, int worker) {
      const TopicId own = tokens_.topics[pieces_[p].begin];
      const TopicId best = nearest(pieces_[p], own, true, worker);
      if (best != own) assign(pieces_[p], best, worker);
    });
  }

  /// Sends half of the tokens, at random, to the cluster that is most typical of their word.
  void gather_words(Rng rng, const Workers& workers) {
    std::vector<TopicId> home(by_rarity_.size());
    workers.for_ranges(home.size(), kWordsPerTask, [&](std::size_t begin, std::size_t end, int) {
      for (auto word = static_cast<WordId>(begin); word < end; ++word) {
        float best = 0;
        counts_.table().for_each_count(word, [&](TopicId topic, std::uint64_t count) {
          const float affinity = static_cast<float>(count) * by_size_[topic];
          home[word] = affinity > best ? topic : home[word];
          best = std::max(best, affinity);
        });
      }
    });
    in_batches(equal_batches(), false, [&](std::size_t p, int worker) {
      const Piece piece = pieces_[p];
      const Tokens::Words words = tokens_.words();
      Rng coins = rng.stream(p);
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
    const std::size_t batches = std::min(kBatches, pieces_.size());
    for (std::size_t b = 0; b <= batches; ++b) cuts.push_back(pieces_.size() * b / batches);
    return cuts;
  }

  template <typename Place>
  void in_batches(const std::vector<std::size_t>& cuts, bool arrivals, Place place) {
    const auto tasks = [&](std::uint64_t batch) {
      return (cuts[batch + 1] - cuts[batch] + kPiecesPerTask - 1) / kPiecesPerTask;
    };
    const auto run = [&](std::uint64_t batch, std::size_t task, int worker) {
      if (task < scratch_.size()) check_interrupt();
      const std::size_t first = cuts[batch] + task * kPiecesPerTask;
      const std::size_t end = std::min(cuts[batch + 1], first + kPiecesPerTask);
      for (const Piece piece : std::span(pieces_).subspan(first, end - first)) {
        for (const std::uint64_t token : {piece.begin, (piece.begin + piece.end) / 2, piece.end}) {
          __builtin_prefetch(tokens_.low.data() + token);
          __builtin_prefetch(tokens_.topics.data() + token, 1);
        }
      }
      for (std::size_t p = first; p < end; ++p) place(p, worker);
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
  std::vector<Piece> pieces_;
  std::size_t founders_;
  std::vector<float> by_size_;
  std::vector<float> by_rarity_;
  std::vector<Scratch> scratch_;
};

}  // namespace

void start_from_clusters(Tokens& tokens, Counts& counts, std::span<const WordPrior> seeds, Rng rng,
                         const Workers& workers) {
  Clusters clusters(tokens, counts, rng, workers);
  clusters.pick_founders(seeds);
  clusters.grow();
  clusters.refine();
  clusters.gather_words(rng.stream(0), workers);
}

}  // namespace polya::sampler
