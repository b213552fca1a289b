// Choosing the number of topics.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "polya/coherence.hpp"
#include "polya/corpus.hpp"
#include "polya/train.hpp"

namespace polya {

struct SelectOptions {
  /// The share of documents that the front ends hold out unless told otherwise.
  static constexpr double kHoldout = 0.1;

  std::vector<int> topics{5, 10, 20, 50, 100};  ///< Tried from the smallest.
  std::optional<double> alpha_sum;  ///< In place of train.alpha, shared among the topics.
  TrainOptions train{.chains = 2};  ///< Its `topics` is not used.
};

/// Throws InputError unless every option is in range.
void validate(const SelectOptions& options);

/// The means over the chains for one number of topics.
struct Candidate {
  int topics = 0;
  double perplexity = 0;  ///< Held out, by document completion.
  Coherence coherence;
  double exclusivity = 0;
  std::optional<double> stability;  ///< The mean of topic_stability; it takes two chains.
};

/// From the most coherent number of topics up to the one beyond which prediction gains nothing.
struct Recommendation {
  int fewest = 0;
  int most = 0;
  bool try_more = false;  ///< Perplexity was still falling at the largest number tried.
};

/// `candidates` are in rising order of topics, and there is at least one.
Recommendation recommend(std::span<const Candidate> candidates);

struct Selection {
  std::vector<Candidate> candidates;
  Recommendation recommendation;
};

struct SelectObserver {
  std::function<void(int topics, const SweepReport&)> swept;
  std::function<void(const Candidate&)> candidate_finished;
};

/// Trains each number of topics on one corpus, which must hold some documents out.
Selection select_topics(const Corpus& corpus, const SelectOptions& options,
                        const SelectObserver& observer = {});

}  // namespace polya
