#include "sampler/split_merge.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>
#include <vector>

#include "dirichlet/polya_likelihood.hpp"
#include "dirichlet/portable_math.hpp"

namespace polya::sampler {
namespace {

constexpr std::size_t kMostTopics = 2000;         // Every pair of topics is priced.
constexpr std::uint64_t kSampleTokens = 500'000;  // Prices come from a sample of the documents.
constexpr std::uint64_t kSampleTokensPerTopic = 2000;
constexpr int kPasses = 2;
// A split is fitted to the sample and a merge is not, so a split must gain this much more.
constexpr double kMargin = 1.5;
constexpr double kLeastGain = 20;  // In nats: less is chance.

/// ln Γ(prior + n) - ln Γ(prior), remembered for small n.
class LogRising {
 public:
  explicit LogRising(double prior) : prior_(prior) {
    for (std::size_t n = 0; n < known_.size(); ++n) known_[n] = portable::log_rising(prior, n);
  }

  /// What it rises by when two counts become one.
  double joining(std::uint64_t a, std::uint64_t b) const { return of(a + b) - of(a) - of(b); }

 private:
  double of(std::uint64_t n) const {
    return n < known_.size() ? known_[n] : portable::log_rising(prior_, n);
  }

  double prior_;
  std::array<double, 512> known_{};
};

struct Cell {
  TopicId topic;
  std::uint32_t count;
};
using Row = std::vector<Cell>;  // Rising by topic.

/// The tokens of a topic, document by document.
struct Pieces {
  std::vector<WordId> words;
  std::vector<std::size_t> ends;

  std::span<const WordId> operator[](std::size_t piece) const {
    return std::span(words).first(ends[piece]).subspan(piece > 0 ? ends[piece - 1] : 0);
  }
};

struct Sample {
  Sample(const Tokens& tokens, std::size_t topics)
      : by_topic(topics), words(tokens.frequencies.size()) {
    const std::size_t step =
        1 + tokens.size() / std::max(kSampleTokens, topics * kSampleTokensPerTopic);
    std::vector<std::size_t> last_document(topics, tokens.documents());
    for (std::size_t d = 0; d < tokens.documents(); d += step) {
      for (std::uint64_t t = tokens.offsets[d]; t < tokens.offsets[d + 1]; ++t) {
        Pieces& pieces = by_topic[tokens.topics[t]];
        if (std::exchange(last_document[tokens.topics[t]], d) != d) pieces.ends.emplace_back();
        pieces.words.push_back(tokens.words()[t]);
        pieces.ends.back() = pieces.words.size();
      }
    }
    for (std::size_t k = 0; k < topics; ++k) {
      for (const WordId word : by_topic[k].words) {
        if (words[word].empty() || words[word].back().topic != k)
          words[word].push_back({static_cast<TopicId>(k), 0});
        ++words[word].back().count;
      }
    }
  }

  std::vector<Pieces> by_topic;
  std::vector<Row> words;
};

/// Two halves of a topic, fitted as a mixture in which each document's piece takes one side.
class Halves {
 public:
  Halves(const Pieces& pieces, std::size_t vocabulary, double beta, Rng rng)
      : beta_(beta), counts_(vocabulary) {
    std::vector<std::size_t> order(pieces.ends.size());
    std::iota(order.begin(), order.end(), 0);
    rng.shuffle(std::span(order));
    std::vector<bool> sides(pieces.ends.size());
    for (int pass = 0; pass < kPasses; ++pass) {
      for (const std::size_t p : order) {
        if (pass > 0) add(pieces[p], sides[p], -1);
        sides[p] = side_for(pieces[p]);
        add(pieces[p], sides[p], 1);
      }
    }
  }

  bool side_for(std::span<const WordId> words) const {
    const double mass = beta_ * static_cast<double>(counts_.size());
    const double by_size =
        (static_cast<double>(totals_[0]) + mass) / (static_cast<double>(totals_[1]) + mass);
    double odds = 1;
    double log_odds = 0;
    for (const WordId word : words) {
      odds *= (counts_[word][1] + beta_) / (counts_[word][0] + beta_) * by_size;
      if (odds > 1e100 || odds < 1e-100) log_odds += portable::log(std::exchange(odds, 1));
    }
    return log_odds == 0 ? odds > 1 : log_odds + portable::log(odds) > 0;
  }

  /// The rise in ln p(w | z).
  double gain(const LogRising& word, const LogRising& total) const {
    double sum = total.joining(totals_[0], totals_[1]);
    for (const auto [a, b] : counts_) sum -= a > 0 && b > 0 ? word.joining(a, b) : 0;
    return sum;
  }

 private:
  void add(std::span<const WordId> words, bool side, int change) {
    for (const WordId word : words) counts_[word][side] += change;
    totals_[side] += change * std::ssize(words);
  }

  double beta_;
  std::vector<std::array<std::int32_t, 2>> counts_;
  std::array<std::int64_t, 2> totals_{};
};

struct Split {
  double gain;
  TopicId topic;
};

struct Merge {
  double loss;
  TopicId kept;
  TopicId freed;
};

/// Prices are changes of ln p(w | z) in the sample.
class Prices {
 public:
  Prices(const Sample& sample, double beta, Rng rng)
      : sample_(sample),
        rng_(rng),
        beta_(beta),
        word_(beta),
        total_(beta * static_cast<double>(sample.words.size())) {}

  Halves halves(std::size_t topic) const {
    return {sample_.by_topic[topic], sample_.words.size(), beta_, rng_.stream(topic)};
  }

  /// Those that gain, best first.
  std::vector<Split> splits(const Workers& workers) const {
    std::vector<Split> splits(sample_.by_topic.size());
    workers.for_each(splits.size(), [&](std::size_t k, int) {
      splits[k] = {halves(k).gain(word_, total_), static_cast<TopicId>(k)};
    });
    std::erase_if(splits, [](const Split& split) { return split.gain <= kLeastGain; });
    std::ranges::stable_sort(splits, std::greater(), &Split::gain);
    return splits;
  }

  /// Those that lose less than `most`, cheapest first.
  std::vector<Merge> merges(double most) const {
    const std::size_t topics = sample_.by_topic.size();
    std::vector<double> shared(topics * topics);
    for (const Row& row : sample_.words) {
      for (auto a = row.begin(); a != row.end(); ++a) {
        for (auto b = a + 1; b != row.end(); ++b) {
          shared[a->topic * topics + b->topic] += word_.joining(a->count, b->count);
        }
      }
    }
    std::vector<Merge> merges;
    for (std::size_t a = 0; a < topics; ++a) {
      for (std::size_t b = a + 1; b < topics; ++b) {
        const double loss =
            total_.joining(sample_.by_topic[a].words.size(), sample_.by_topic[b].words.size()) -
            shared[a * topics + b];
        if (loss < most) merges.push_back({loss, static_cast<TopicId>(a), static_cast<TopicId>(b)});
      }
    }
    std::ranges::stable_sort(merges, {}, &Merge::loss);
    return merges;
  }

 private:
  const Sample& sample_;
  Rng rng_;
  double beta_;
  LogRising word_;
  LogRising total_;
};

void carry_out(const Merge& merge, TopicId split, const Halves& halves, Tokens& tokens,
               const Workers& workers) {
  workers.for_ranges(tokens.documents(), 128, [&](std::size_t begin, std::size_t end, int) {
    std::vector<WordId> words;
    for (std::size_t d = begin; d < end; ++d) {
      words.clear();
      for (std::uint64_t t = tokens.offsets[d]; t < tokens.offsets[d + 1]; ++t) {
        if (tokens.topics[t] == split) words.push_back(tokens.words()[t]);
      }
      const auto topics =
          tokens.topics.span().first(tokens.offsets[d + 1]).subspan(tokens.offsets[d]);
      std::ranges::replace(topics, merge.freed, merge.kept);
      if (halves.side_for(words)) std::ranges::replace(topics, split, merge.freed);
    }
  });
}

}  // namespace

bool split_and_merge(Tokens& tokens, Priors& priors, Rng rng, const Workers& workers) {
  const std::size_t topics = priors.alpha.size();
  if (topics < 2 || topics > kMostTopics) return false;
  const Sample sample(tokens, topics);
  const Prices prices(sample, priors.beta, rng);
  const std::vector<Split> splits = prices.splits(workers);
  if (splits.empty()) return false;
  std::vector<bool> taken(topics);
  std::vector<bool> seeded(topics);
  for (const WordPrior& prior : priors.word_priors) seeded[prior.topic] = true;

  bool changed = false;
  for (const Merge& merge : prices.merges(splits.front().gain / kMargin)) {
    if (taken[merge.kept] || taken[merge.freed] || seeded[merge.freed]) continue;
    const auto split = std::ranges::find_if(splits, [&](const Split& s) {
      return !taken[s.topic] && !seeded[s.topic] && s.topic != merge.kept && s.topic != merge.freed;
    });
    if (split == splits.end() || split->gain <= kMargin * merge.loss) continue;
    carry_out(merge, split->topic, prices.halves(split->topic), tokens, workers);
    std::vector<double>& alpha = priors.alpha;
    alpha[merge.kept] = std::min(kMaxPrior, alpha[merge.kept] + alpha[merge.freed]);
    alpha[merge.freed] = alpha[split->topic] = std::max(kMinPrior, alpha[split->topic] / 2);
    taken[merge.kept] = taken[merge.freed] = taken[split->topic] = changed = true;
  }
  return changed;
}

}  // namespace polya::sampler
