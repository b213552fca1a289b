// One Markov chain, from its start to its model.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "polya/train.hpp"
#include "sampler/average.hpp"
#include "sampler/dealer.hpp"
#include "sampler/plan.hpp"
#include "sampler/schedule.hpp"
#include "sampler/sweeper.hpp"
#include "sampler/word_table.hpp"

namespace polya::sampler {

struct ChainSettings {
  int sweeps = 0;
  bool fixed_priors = false;
  bool warm_up = true;
  std::uint64_t seed = 0;
  int threads = 0;
  Device device = Device::kCpu;
  /// Whether Interrupted may come in mid-sweep, after which the chain is of no use.
  bool interruptible = false;
};

/// With the assignments and the sums of the average, all that a chain remembers between sweeps.
struct ChainState {
  int sweep = 0;
  Priors priors;
  std::uint64_t samples = 0;  ///< In the average.
  std::vector<CurvePoint> curve;
};

struct ChainStart {
  ChainState state;
  BlockSource sums;    ///< Read first, if the state has samples.
  TopicSource topics;  ///< Without it, the chain starts from clusters.
};

/// Rank 0 makes a chain and calls it. The other ranks are in assist(), and do as it does.
class Chain {
 public:
  Chain(const CorpusView& corpus, std::span<const std::uint64_t> frequencies,
        const ChainSettings& settings, const ChainStart& start, Ranks& ranks);

  bool finished() const { return state_.sweep >= plan_.sweeps; }

  /// One sweep, and what the plan has after it.
  SweepReport advance();

  const ChainState& state() const { return state_; }
  void collect(const BlockSink& sums, const TopicSink& topics);

  /// The model's priors, counts and training summary. `topics` may be empty.
  Model finish(const TopicSink& topics) &&;

 private:
  friend void assist(Ranks& ranks);

  Chain(const CorpusView* corpus, std::span<const std::uint64_t> frequencies,
        const ChainSettings& settings, const ChainStart& start, Ranks& ranks);
  void make_sweeper();
  void repair(int sweep);

  Ranks& ranks_;
  ChainSettings settings_;
  ChainState state_;
  Dealer dealer_;
  Share share_;  // Until the tokens take it.
  Workers workers_;
  Plan plan_;
  TableShape shape_;
  Schedule schedule_;
  Average average_;
  std::optional<Tokens> tokens_;
  std::unique_ptr<Sweeper> sweeper_;
};

/// For every rank but 0: takes part in the chains of rank 0, until that calls dismiss().
void assist(Ranks& ranks);
void dismiss(Ranks& ranks);

}  // namespace polya::sampler
