// Training by collapsed Gibbs sampling.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "polya/corpus.hpp"
#include "polya/model.hpp"
#include "polya/random.hpp"

namespace polya {

struct TrainOptions {
  int topics = 20;
  int iterations = 0;         ///< Exactly this many sweeps; 0 picks a number that suits the corpus.
  double alpha = 0.1;         ///< Per topic. Where learning starts, unless the priors are fixed.
  double beta = 0.01;         ///< Likewise.
  bool fixed_priors = false;  ///< The textbook chain: no learning, warm-up or averaging.
  std::uint64_t seed = kDefaultSeed;
  int threads = 0;  ///< 0 means every usable core. The model does not depend on it.
};

/// Throws InputError unless every option is in range.
void validate(const TrainOptions& options);

struct SweepReport {
  int sweep = 0;  ///< From 1.
  int sweeps = 0;
  std::uint64_t tokens = 0;                        ///< Drawn in each sweep.
  std::optional<double> log_likelihood_per_token;  ///< Measured every few sweeps.
};

using SweepObserver = std::function<void(const SweepReport&)>;

struct Trained {
  Model model;
  /// The last topic of each token of the corpus, in text order; 0 in held-out documents.
  std::vector<TopicId> assignments;
};

/// Trains on the documents that are not held out.
Trained train(const Corpus& corpus, const TrainOptions& options,
              const SweepObserver& observer = {});

}  // namespace polya
