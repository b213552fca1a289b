// What train() does, for a corpus that may be in a file and a chain that may span several ranks.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "corpus/corpus_view.hpp"
#include "polya/train.hpp"
#include "sampler/chain.hpp"

namespace polya::sampler {

/// Only rank 0 makes one. The corpus and the options must outlive it.
class Training {
 public:
  Training(const CorpusView& corpus, const TrainOptions& options, Ranks& ranks = alone());

  /// The first call reads the whole corpus.
  const JobSettings& settings();
  const std::vector<std::string>& unknown_seed_words() const { return seeds_.unknown; }

  /// The assignments go to `topics`, and not into the result. It is called once.
  Trained run(const SweepObserver& observer, const TopicSink& topics);

 private:
  using Clock = std::chrono::steady_clock;

  bool saves() const { return !options_.checkpoints.file.empty(); }
  std::vector<std::string> topic_names() const;
  ChainStart fresh_start(std::uint64_t seed) const;
  Model run_chain(std::uint64_t seed, const SweepObserver& observer, const TopicSink& topics);
  void save(Chain& chain);

  const CorpusView& corpus_;
  const TrainOptions& options_;
  Ranks& ranks_;
  std::vector<std::uint64_t> frequencies_;
  SeedPriors seeds_;
  JobSettings settings_;
  std::vector<Model> finished_chains_;
  std::optional<ChainStart> resumed_;
  Clock::time_point last_save_ = Clock::now();
  std::chrono::duration<double> wait_{options_.checkpoints.seconds};
};

int planned_sweeps(const CorpusView& corpus, const TrainOptions& options);

JobSettings job_settings(const CorpusView& corpus, const TrainOptions& options);

/// As polya::seed_priors, from the frequency of each word in training.
SeedPriors seed_priors(const Corpus& outline, std::span<const std::uint64_t> frequencies,
                       std::span<const SeedTopic> topics, double weight);

}  // namespace polya::sampler
