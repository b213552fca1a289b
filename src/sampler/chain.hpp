// One Markov chain, from its start to its model.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "polya/train.hpp"
#include "sampler/average.hpp"
#include "sampler/counts.hpp"
#include "sampler/plan.hpp"
#include "sampler/schedule.hpp"
#include "sampler/sweeper.hpp"
#include "sampler/tokens.hpp"

namespace polya::sampler {

/// With the assignments, all that a chain has to remember between sweeps.
struct ChainState {
  int sweep = 0;
  Priors priors;
  Average average;
  std::vector<CurvePoint> curve;
};

/// The words of a document as training sees them: none if it is held out.
DocumentWords training_words(const Corpus& corpus);

int planned_sweeps(const Corpus& corpus, const TrainOptions& options);

class Chain {
 public:
  /// Goes on from `assignments`, in the corpus's text order, or starts afresh if there are none.
  /// With `interruptible`, Interrupted may come in mid-sweep, after which the chain is of no use.
  Chain(const Corpus& corpus, const TrainOptions& options, ChainState state,
        std::vector<TopicId> assignments, bool interruptible);

  bool finished() const { return state_.sweep >= plan_.sweeps; }

  /// One sweep, and what the plan has after it.
  SweepReport advance();

  const ChainState& state() const { return state_; }
  std::vector<TopicId> assignments();

  Trained finish() &&;

 private:
  Counts empty_counts() const;
  /// `counts` are those of the tokens, if they have been counted.
  void make_sweeper(std::optional<Counts> counts = {});
  void repair(int sweep);
  void load(std::span<const TopicId> assignments);
  std::vector<TopicId> in_text_order() const;

  const Corpus& corpus_;
  const TrainOptions& options_;
  Workers workers_;
  Tokens tokens_;
  Plan plan_;
  TableShape shape_;
  Schedule schedule_;
  bool interruptible_;
  ChainState state_;
  std::unique_ptr<Sweeper> sweeper_;
};

}  // namespace polya::sampler
