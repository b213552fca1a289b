#include "evaluate/left_to_right.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <vector>

#include "model/dense_rows.hpp"
#include "polya/interrupt.hpp"

namespace polya {
namespace {

// Wallach et al. redraw every earlier token before each new one. Past this many, they take turns:
// one new token moves a long document's posterior little, and the cost stays linear in its length.
constexpr std::size_t kMaxRedraws = 128;
constexpr std::size_t kTokensBetweenInterrupts = 1024;

// Particles advance in groups, one to a lane, so that one pass over the topics serves them all.
constexpr std::size_t kLanes = 12;

template <typename T>
using Lanes = std::array<T, kLanes>;

/// What a draw needs of one word. Both rows are phi_kw / scale.
struct Word {
  const float* phi;
  std::span<const double> running_prior;  ///< The running sum of alpha_k phi_kw.
  double scale;
};

/// The rows of a document's distinct words, looked up by position.
class DocumentWords {
 public:
  DocumentWords(const TopicWords& phi, std::span<const double> alpha,
                std::span<const WordId> document) {
    std::vector<WordId> distinct(document.begin(), document.end());
    std::ranges::sort(distinct);
    distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
    phi_.reshape(distinct.size(), alpha.size());
    running_.resize(distinct.size() * alpha.size());
    for (std::size_t i = 0; i < distinct.size(); ++i) {
      const auto row = std::span(running_).subspan(i * alpha.size(), alpha.size());
      phi.probabilities(distinct[i], row);
      const double scale = phi_.set_scaled(i, row);
      double sum = 0;
      for (std::size_t k = 0; k < row.size(); ++k) row[k] = sum += alpha[k] * row[k] / scale;
      words_.push_back({phi_[i], row, scale});
    }
    for (const WordId word : document) {
      at_.push_back(words_.data() + (std::ranges::lower_bound(distinct, word) - distinct.begin()));
    }
  }

  const Word& operator[](std::size_t position) const { return *at_[position]; }

 private:
  DenseRows phi_;
  std::vector<double> running_;
  std::vector<Word> words_;
  std::vector<const Word*> at_;
};

/// Several assignments of topics to the tokens read so far. A topic's weight phi_kw (n_k + alpha_k)
/// is split in two, so that only the topics in use, each in a slot, are weighed for each draw.
class Particles {
 public:
  Particles(std::size_t particles, std::size_t topics)
      : particles_(particles), slot_of_(topics, kNoSlot), running_(topics) {}

  /// Adds a token, and gives the sum over particles and topics of its weights.
  double append(const Word& word, Rng& rng) { return draw(word, topics_.emplace_back(), rng); }

  void redraw(std::size_t position, const Word& word, Rng& rng) {
    Lanes<TopicId>& topics = topics_[position];
    for (std::size_t lane = 0; lane < particles_; ++lane) {
      slots_[slot_of_[topics[lane]]].counts[lane] -= 1;
    }
    draw(word, topics, rng);
    if (position % kRedrawsBetweenTidying == 0) free_empty_slots();
  }

 private:
  static constexpr std::uint32_t kNoSlot = -1U;
  static constexpr std::size_t kRedrawsBetweenTidying = 8;

  struct Slot {
    Lanes<float> counts{};
    TopicId topic = 0;
  };

  double draw(const Word& word, Lanes<TopicId>& topics, Rng& rng) {
    const Lanes<float> used = weigh(word);
    const double prior = word.running_prior.back();
    Lanes<double> targets{};
    double sum = 0;
    for (std::size_t lane = 0; lane < particles_; ++lane) {
      sum += used[lane] + prior;
      targets[lane] = rng.uniform() * (used[lane] + prior);
    }
    const Lanes<std::int32_t> found = search(targets);
    const auto last = static_cast<std::int32_t>(slots_.size());
    for (std::size_t lane = 0; lane < particles_; ++lane) {
      Slot& slot = found[lane] < last ? slots_[static_cast<std::size_t>(found[lane])]
                                      : slot_from_prior(word, rng.uniform() * prior);
      slot.counts[lane] += 1;
      topics[lane] = slot.topic;
    }
    return sum * word.scale;
  }

  // The running sums of n_k phi_kw.
  Lanes<float> weigh(const Word& word) {
    using Sums = Eigen::Array<float, kLanes, 1>;
    Sums sums = Sums::Zero();
    Lanes<float>* running = running_.data();
    for (const Slot& slot : slots_) {
      sums += Sums::Map(slot.counts.data()) * word.phi[slot.topic];
      Sums::Map((running++)->data()) = sums;
    }
    return slots_.empty() ? Lanes<float>{} : running[-1];
  }

  /// In each lane, the first slot whose running sum is above the target.
  Lanes<std::int32_t> search(const Lanes<double>& targets) const {
    Lanes<float> bars{};
    std::ranges::transform(targets, bars.begin(), [](double target) {
      return static_cast<float>(std::min(target, 1e30));
    });
    Lanes<std::int32_t> found{};
    for (const Lanes<float>& sums : std::span(running_).first(slots_.size())) {
#pragma GCC unroll 3
      for (std::size_t lane = 0; lane < kLanes; ++lane)
        found[lane] += sums[lane] <= bars[lane] ? 1 : 0;
    }
    return found;
  }

  Slot& slot_from_prior(const Word& word, double target) {
    const auto sums = word.running_prior;
    const auto topic =
        static_cast<TopicId>(std::upper_bound(sums.begin(), sums.end() - 1, target) - sums.begin());
    if (slot_of_[topic] == kNoSlot) {
      slot_of_[topic] = static_cast<std::uint32_t>(slots_.size());
      slots_.push_back({.topic = topic});
    }
    return slots_[slot_of_[topic]];
  }

  void free_empty_slots() {
    std::uint32_t kept = 0;
    for (const Slot& slot : slots_) {
      const bool in_use = std::reduce(slot.counts.begin(), slot.counts.end()) > 0;
      slot_of_[slot.topic] = in_use ? kept : kNoSlot;
      slots_[kept] = slot;
      kept += in_use ? 1 : 0;
    }
    slots_.resize(kept);
  }

  std::size_t particles_;
  std::vector<Slot> slots_;
  std::vector<std::uint32_t> slot_of_;
  std::vector<Lanes<TopicId>> topics_;  // By position.
  std::vector<Lanes<float>> running_;   // By slot.
};

}  // namespace

double left_to_right(const TopicWords& phi, std::span<const double> alpha,
                     std::span<const WordId> document, int particles, Rng rng) {
  const DocumentWords words(phi, alpha, document);
  std::vector<double> weights(document.size());
  for (auto left = static_cast<std::size_t>(particles); left > 0; left -= std::min(left, kLanes)) {
    Particles group(std::min(left, kLanes), alpha.size());
    std::size_t turn = 0;
    for (std::size_t n = 0; n < document.size(); ++n) {
      for (std::size_t redraws = std::min(n, kMaxRedraws); redraws > 0; --redraws) {
        group.redraw(turn, words[turn], rng);
        if (++turn == n) turn = 0;
      }
      if (n % kTokensBetweenInterrupts == 0) check_interrupt();
      weights[n] += group.append(words[n], rng);
    }
  }
  // p(w_n | particle) = sum_k phi_kw (n_k + alpha_k) / (n + sum alpha)
  const double alpha_sum = std::accumulate(alpha.begin(), alpha.end(), 0.0);
  double sum = 0;
  for (std::size_t n = 0; n < document.size(); ++n) {
    sum += std::log(weights[n] / (particles * (static_cast<double>(n) + alpha_sum)));
  }
  return sum;
}

}  // namespace polya
