// The topics of a model: their word probabilities, sizes and best words.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "polya/beta.hpp"
#include "polya/ids.hpp"
#include "polya/model.hpp"

namespace polya {

/// phi, computed on demand from the sparse counts of a model, which must outlive this view.
/// A topic is the posterior predictive of its Dirichlet: phi_kw = (n_kw + b_kw) / (n_k + B_k),
/// where b_kw is beta plus any word prior, and B_k is its sum over the words.
class TopicWords {
 public:
  explicit TopicWords(const Model& model);
  explicit TopicWords(Model&&) = delete;

  std::size_t topics() const { return sizes_.size(); }
  std::size_t words() const { return model_->counts.words(); }

  /// n_k: the tokens in each topic.
  const std::vector<double>& sizes() const { return sizes_; }

  /// n_k + B_k: the sum of each topic's pseudo-counts.
  const std::vector<double>& masses() const { return masses_; }

  /// How often the word occurred in training.
  double frequency(WordId word) const;

  /// n_kw + b_kw.
  double pseudo_count(WordId word, std::size_t topic) const;

  double probability(WordId word, std::size_t topic) const;

  /// Fills `by_topic` with the word's probability in each topic. This is the quick way through phi.
  void probabilities(WordId word, std::span<double> by_topic) const;

  /// The probability in each topic of a word that has neither a count nor a word prior there.
  const std::vector<double>& floors() const { return floors_; }

  struct Entry {
    TopicId topic = 0;
    double probability = 0;
  };
  /// Replaces `entries` by the topics, rising, in which the word has a count or a word prior.
  void above_floor(WordId word, std::vector<Entry>& entries) const;

  /// The central interval of the Beta marginal of phi_kw. It is conditional on the model's counts
  /// and priors: it does not cover the doubt about which tokens belong to the topic.
  Interval credible_interval(WordId word, std::size_t topic, double level = 0.95) const;

 private:
  double count(WordId word, std::size_t topic) const;
  double prior(WordId word, std::size_t topic) const;

  const Model* model_;
  std::vector<double> sizes_;
  std::vector<double> prior_sums_;
  std::vector<double> masses_;
  std::vector<double> floors_;
};

enum class Ranking : std::uint8_t {
  kProbability,
  kRelevance,  ///< lambda ln phi_kw + (1 - lambda) ln(phi_kw / p(w)) (Sievert and Shirley 2014).
  kFrex,       ///< The harmonic mean of the ranks by exclusivity and by probability.
};

/// From "probability", "relevance" or "frex"; anything else throws InputError.
Ranking parse_ranking(std::string_view name);

struct RankOptions {
  int words = 10;
  Ranking by = Ranking::kProbability;
  double lambda = 0.6;       ///< For relevance: 1 is probability, 0 is lift.
  double frex_weight = 0.5;  ///< For FREX: 1 is exclusivity, 0 is probability.
};

struct RankedWord {
  WordId word = 0;
  double probability = 0;
  double score = 0;  ///< What it was ranked by.
};

/// Each topic's best words, best first. Only words with a count or a word prior in a topic are
/// ranked, so a list may be short, and that of an empty topic is empty.
std::vector<std::vector<RankedWord>> top_words(const Model& model, const RankOptions& options = {});

}  // namespace polya
