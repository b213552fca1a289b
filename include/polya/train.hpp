// Training by collapsed Gibbs sampling.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "polya/corpus.hpp"
#include "polya/model.hpp"
#include "polya/random.hpp"
#include "polya/seed_words.hpp"

namespace polya {

/// A finished job to go on from. Its words are the first words of the new corpus.
struct Origin {
  Model model;
  /// For the corpus's first documents, if they are the old ones. The model places the rest.
  std::vector<TopicId> assignments;
};

enum class Device : std::uint8_t { kCpu, kCuda };

/// From "cpu" or "cuda"; anything else throws InputError.
Device parse_device(std::string_view name);

struct Checkpoints {
  std::filesystem::path file;  ///< Empty for none. Interrupted is thrown only once it is written.
  double seconds = 30;         ///< Between two; longer if they would take over 1% of the time.
  bool resume = false;         ///< Go on from the file if it exists; it must be of the same job.
};

struct TrainOptions {
  int topics = 20;
  int iterations = 0;         ///< Exactly this many sweeps; 0 picks a number that suits the corpus.
  double alpha = 0.1;         ///< Per topic. Where learning starts, unless the priors are fixed.
  double beta = 0.01;         ///< Likewise.
  bool fixed_priors = false;  ///< No learning of priors, warm-up or averaging.
  std::uint64_t seed = kDefaultSeed;
  int threads = 0;  ///< 0 means every usable core. The model does not depend on it.
  int chains = 1;   ///< Chain c has seed + c. The first gives the model.
  Device device = Device::kCpu;

  std::vector<SeedTopic> seed_topics;  ///< They become the first topics.
  double seed_weight = 0.5;            ///< A seed word's prior, as a share of its frequency.

  /// Gives the priors, seed words and names, and its topics keep their numbers.
  const Origin* from = nullptr;
  Checkpoints checkpoints;
};

/// Throws InputError unless every option is in range and the device is there.
void validate(const TrainOptions& options);

struct SweepReport {
  int sweep = 0;  ///< From 1.
  int sweeps = 0;
  std::uint64_t tokens = 0;                        ///< Drawn in each sweep.
  std::optional<double> log_likelihood_per_token;  ///< Measured every few sweeps.
  int chain = 0;                                   ///< How many chains have finished before this.
};

using SweepObserver = std::function<void(const SweepReport&)>;

struct Trained {
  Model model;
  /// The last topic of each token of the corpus, in text order; 0 in held-out documents.
  std::vector<TopicId> assignments;
  std::vector<Model> other_chains;
};

/// Trains on the documents that are not held out.
Trained train(const Corpus& corpus, const TrainOptions& options,
              const SweepObserver& observer = {});

/// Names and values of all that decides the model, with checksums for the data.
using JobSettings = std::vector<std::pair<std::string, std::string>>;
JobSettings job_settings(const Corpus& corpus, const TrainOptions& options);

/// Throws InputError, saying what differs, unless the two are one job.
void require_same_job(const JobSettings& earlier, const JobSettings& now);

}  // namespace polya
