#include "evaluate/left_to_right.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace polya {
namespace {

// Wallach et al. redraw every earlier token before each new one. Past this many, they take turns:
// one new token moves a long document's posterior little, and the cost stays linear in its length.
constexpr std::size_t kMaxRedraws = 40;

// Particles that advance together, and so share the work of looking up each word.
constexpr int kGroup = 16;

/// One assignment of topics to the tokens read so far. Only the topics in use are listed, each in a
/// slot that stays put, so a token names its slot.
struct Particle {
  struct Slot {
    double count = 0;
    TopicId topic = 0;
  };
  std::vector<Slot> slots;
  std::vector<TopicId> slot_of_token;

  TopicId slot_for(TopicId topic) {
    auto slot = std::ranges::find(slots, topic, &Slot::topic);
    if (slot == slots.end()) slot = std::ranges::find(slots, 0.0, &Slot::count);
    if (slot == slots.end()) slot = slots.emplace(slot);
    slot->topic = topic;
    return static_cast<TopicId>(slot - slots.begin());
  }
};

}  // namespace

/// One word's column of phi. A topic's weight phi_kw (n_k + alpha_k) is split in three: the few
/// topics that the particle uses, the prior on the word's own topics, and the prior on the floors.
class LeftToRight::Word {
 public:
  explicit Word(const LeftToRight& model) : model_(model), column_(model.phi_.floors()) {}

  void become(WordId word) {
    const std::vector<double>& floors = model_.phi_.floors();
    for (const auto& entry : entries_) column_[entry.topic] = floors[entry.topic];
    model_.phi_.above_floor(word, entries_);
    running_excess_.resize(entries_.size());
    double excess = 0;
    for (std::size_t i = 0; i < entries_.size(); ++i) {
      const auto [topic, probability] = entries_[i];
      column_[topic] = probability;
      excess += model_.alpha_[topic] * (probability - floors[topic]);
      running_excess_[i] = excess;
    }
    excess_ = excess;
  }

  /// Gives a token that is not counted in the particle a topic, and returns the sum of the weights.
  double assign(Particle& particle, std::size_t position, Rng& rng) {
    const std::size_t slots = particle.slots.size();
    if (running_.size() < slots) running_.resize(slots);
    double used = 0;
    for (std::size_t s = 0; s < slots; ++s) {
      used += particle.slots[s].count * column_[particle.slots[s].topic];
      running_[s] = used;
    }
    const double total = used + excess_ + model_.running_floor_.back();
    const double target = rng.uniform() * total;
    std::size_t slot = 0;
    if (target < used) {
      while (running_[slot] <= target) ++slot;
    } else {
      slot = particle.slot_for(topic_from_prior(target - used));
    }
    particle.slots[slot].count += 1;
    particle.slot_of_token[position] = static_cast<TopicId>(slot);
    return total;
  }

 private:
  static std::size_t first_above(std::span<const double> running, double target) {
    const auto found = std::upper_bound(running.begin(), running.end() - 1, target);
    return static_cast<std::size_t>(found - running.begin());
  }

  TopicId topic_from_prior(double target) const {
    if (target < excess_) return entries_[first_above(running_excess_, target)].topic;
    return static_cast<TopicId>(first_above(model_.running_floor_, target - excess_));
  }

  const LeftToRight& model_;
  std::vector<double> column_;
  std::vector<TopicWords::Entry> entries_;
  std::vector<double> running_excess_;
  double excess_ = 0;
  std::vector<double> running_;
};

LeftToRight::LeftToRight(const TopicWords& phi, std::span<const double> alpha)
    : phi_(phi), alpha_(alpha), alpha_sum_(std::accumulate(alpha.begin(), alpha.end(), 0.0)) {
  double sum = 0;
  for (std::size_t k = 0; k < alpha.size(); ++k) {
    sum += alpha[k] * phi.floors()[k];
    running_floor_.push_back(sum);
  }
}

double LeftToRight::log_probability(std::span<const WordId> document, int particles,
                                    Rng rng) const {
  Word word(*this);
  std::vector<double> weights(document.size());
  for (int done = 0; done < particles; done += kGroup) {
    std::vector<Particle> group(static_cast<std::size_t>(std::min(kGroup, particles - done)),
                                {.slot_of_token = std::vector<TopicId>(document.size())});
    std::size_t turn = 0;
    for (std::size_t n = 0; n < document.size(); ++n) {
      for (std::size_t redraws = std::min(n, kMaxRedraws); redraws > 0; --redraws) {
        word.become(document[turn]);
        for (Particle& particle : group) {
          particle.slots[particle.slot_of_token[turn]].count -= 1;
          word.assign(particle, turn, rng);
        }
        turn = (turn + 1) % n;
      }
      word.become(document[n]);
      for (Particle& particle : group) weights[n] += word.assign(particle, n, rng);
    }
  }
  // p(w_n | particle) = sum_k phi_kw (n_k + alpha_k) / (n + sum alpha)
  double sum = 0;
  for (std::size_t n = 0; n < document.size(); ++n) {
    sum += std::log(weights[n] / (particles * (static_cast<double>(n) + alpha_sum_)));
  }
  return sum;
}

}  // namespace polya
