#include "sampler/split_merge.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include "dirichlet/polya_likelihood.hpp"
#include "dirichlet/portable_math.hpp"
#include "model/word_tally.hpp"
#include "sampler/topic_sample.hpp"
#include "sampler/word_blocks.hpp"

namespace polya::sampler {
namespace {

constexpr std::size_t kMostTopics = 2000;         // Every pair of topics is priced.
constexpr std::uint64_t kSampleTokens = 500'000;  // Prices come from a sample of the documents.
constexpr std::uint64_t kSampleTokensPerTopic = 2000;
constexpr int kPasses = 2;
// A split is fitted to the sample and a merge is not, so a split must gain this much more.
constexpr double kMargin = 1.5;
constexpr double kLeastGain = 20;            // In nats: less is chance.
constexpr std::size_t kRepairsPerPass = 32;  // Each holds counts for the whole vocabulary.

bool applies_to(std::size_t topics) { return topics >= 2 && topics <= kMostTopics; }

std::uint64_t sample_tokens(std::size_t topics) {
  return std::max(kSampleTokens, topics * kSampleTokensPerTopic);
}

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

/// Two halves of a topic, fitted as a mixture in which each document's piece takes one side.
class Halves {
 public:
  Halves(const TopicTokens& pieces, std::size_t vocabulary, double beta, Rng rng)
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
  Prices(const TopicSample& sample, double beta, Rng rng, const Workers& workers, Ranks& ranks)
      : sample_(sample),
        workers_(workers),
        ranks_(ranks),
        rng_(rng),
        beta_(beta),
        word_(beta),
        total_(beta * static_cast<double>(sample.by_word.size())) {}

  Halves halves(std::size_t topic) const {
    return {sample_.by_topic[topic], sample_.by_word.size(), beta_, rng_.stream(topic)};
  }

  /// Those that gain, best first.
  std::vector<Split> splits() const {
    auto splits = for_each_topic<Split>([&](TopicId k, std::vector<Split>& found) {
      const double gain = halves(k).gain(word_, total_);
      if (gain > kLeastGain) found.push_back({gain, k});
    });
    std::ranges::sort(splits, {}, [](const Split& s) { return std::tuple(-s.gain, s.topic); });
    return splits;
  }

  /// Those that lose less than `most`, cheapest first.
  std::vector<Merge> merges(double most) const {
    const std::vector<TopicTokens>& topics = sample_.by_topic;
    auto merges = for_each_topic<Merge>([&](TopicId a, std::vector<Merge>& found) {
      const std::vector<double> shared = shared_with_later_topics(a);
      for (std::size_t b = a + 1; b < topics.size(); ++b) {
        const double loss =
            total_.joining(topics[a].words.size(), topics[b].words.size()) - shared[b];
        if (loss < most) found.push_back({loss, a, static_cast<TopicId>(b)});
      }
    });
    std::ranges::sort(merges, {}, [](const Merge& m) { return std::tie(m.loss, m.kept, m.freed); });
    return merges;
  }

 private:
  /// What `find(topic, found)` finds on all threads of all ranks, in any order.
  template <typename Found, typename Find>
  std::vector<Found> for_each_topic(Find find) const {
    std::vector<std::vector<Found>> parts(workers_.size());
    for_own_items(sample_.by_topic.size(), workers_, ranks_,
                  [&](std::size_t k, int worker) { find(static_cast<TopicId>(k), parts[worker]); });
    std::vector<Found> found;
    for (const auto& part : parts) found.insert(found.end(), part.begin(), part.end());
    concatenate(ranks_, found);
    return found;
  }

  /// What the words' terms would gain from joining the topic to each one after it.
  std::vector<double> shared_with_later_topics(TopicId topic) const {
    std::vector<double> shared(sample_.by_topic.size());
    for (const WordTally& used : tally(sample_.by_topic[topic].words, sample_.by_word.size())) {
      const auto& row = sample_.by_word[used.word];
      const auto own = std::ranges::lower_bound(row, topic, {}, &TopicSample::Cell::topic);
      for (auto later = own + 1; later != row.end(); ++later)
        shared[later->topic] += word_.joining(own->count, later->count);
    }
    return shared;
  }

  const TopicSample& sample_;
  const Workers& workers_;
  Ranks& ranks_;
  Rng rng_;
  double beta_;
  LogRising word_;
  LogRising total_;
};

/// A merge, and the topic of which one half takes the number that the merge frees.
struct Repair {
  Merge merge;
  TopicId split;
};

/// No topic is in two of them.
std::vector<Repair> choose_repairs(const Prices& prices, const Priors& priors) {
  const std::vector<Split> splits = prices.splits();
  if (splits.empty()) return {};
  std::vector<bool> taken(priors.alpha.size());
  std::vector<bool> seeded(priors.alpha.size());
  for (const WordPrior& prior : priors.word_priors) seeded[prior.topic] = true;

  std::vector<Repair> repairs;
  for (const Merge& merge : prices.merges(splits.front().gain / kMargin)) {
    if (taken[merge.kept] || taken[merge.freed] || seeded[merge.freed]) continue;
    const auto split = std::ranges::find_if(splits, [&](const Split& s) {
      return !taken[s.topic] && !seeded[s.topic] && s.topic != merge.kept && s.topic != merge.freed;
    });
    if (split == splits.end() || split->gain <= kMargin * merge.loss) continue;
    repairs.push_back({merge, split->topic});
    taken[merge.kept] = taken[merge.freed] = taken[split->topic] = true;
  }
  return repairs;
}

void carry_out(std::span<const Repair> repairs, const Prices& prices, std::size_t topics,
               Tokens& tokens, const Workers& workers) {
  std::vector<std::optional<Halves>> halves(repairs.size());
  workers.for_each(repairs.size(),
                   [&](std::size_t r, int) { halves[r] = prices.halves(repairs[r].split); });
  std::vector<TopicId> merged(topics);
  std::iota(merged.begin(), merged.end(), 0);
  std::vector<std::size_t> split_by(topics, repairs.size());
  for (std::size_t r = 0; r < repairs.size(); ++r) {
    merged[repairs[r].merge.freed] = repairs[r].merge.kept;
    split_by[repairs[r].split] = r;
  }
  workers.for_ranges(tokens.documents(), 128, [&](std::size_t begin, std::size_t end, int) {
    std::vector<TopicId> renamed = merged;
    std::vector<std::vector<WordId>> words(repairs.size());  // The document's, in each split topic.
    for (std::size_t d = begin; d < end; ++d) {
      for (std::uint64_t t = tokens.offsets[d]; t < tokens.offsets[d + 1]; ++t) {
        const std::size_t r = split_by[tokens.topics[t]];
        if (r < repairs.size()) words[r].push_back(tokens.words()[t]);
      }
      for (std::size_t r = 0; r < repairs.size(); ++r) {
        if (words[r].empty()) continue;
        const auto& [merge, split] = repairs[r];
        renamed[split] = halves[r]->side_for(words[r]) ? merge.freed : split;
        words[r].clear();
      }
      for (std::uint64_t t = tokens.offsets[d]; t < tokens.offsets[d + 1]; ++t)
        tokens.topics[t] = renamed[tokens.topics[t]];
    }
  });
}

}  // namespace

void split_and_merge(Tokens& tokens, Priors& priors, Rng rng, const Workers& workers) {
  std::vector<double>& alpha = priors.alpha;
  if (!applies_to(alpha.size())) return;
  const TopicSample sample(tokens, alpha.size(), sample_tokens(alpha.size()));
  const Prices prices(sample, priors.beta, rng, workers, tokens.ranks);
  const std::vector<Repair> repairs = choose_repairs(prices, priors);
  for (std::size_t first = 0; first < repairs.size(); first += kRepairsPerPass) {
    const std::size_t count = std::min(kRepairsPerPass, repairs.size() - first);
    carry_out(std::span(repairs).subspan(first, count), prices, alpha.size(), tokens, workers);
  }
  for (const auto& [merge, split] : repairs) {
    alpha[merge.kept] = std::min(kMaxPrior, alpha[merge.kept] + alpha[merge.freed]);
    alpha[merge.freed] = alpha[split] = std::max(kMinPrior, alpha[split] / 2);
  }
}

std::uint64_t split_and_merge_bytes(const Share& share, std::size_t topics) {
  if (!applies_to(topics)) return 0;
  return std::min(share.all_tokens, sample_tokens(topics)) * 20 +
         share.frequencies.size() * (24 + 8 * std::min(kRepairsPerPass, topics / 3));
}

}  // namespace polya::sampler
