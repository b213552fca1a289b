// Independent truth for the sampler's tests: the textbook, written as plainly as possible.
#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "polya/corpus.hpp"
#include "polya/priors.hpp"
#include "polya/random.hpp"

namespace polya::sampler {

inline Corpus make_corpus(const std::vector<std::vector<WordId>>& documents, std::size_t words) {
  std::vector<std::string> names;
  for (std::size_t w = 0; w < words; ++w) names.push_back("w" + std::to_string(w));
  Corpus corpus{.vocabulary = Vocabulary(names)};
  for (const auto& document : documents) corpus.documents.push_back(document);
  return corpus;
}

/// Documents of very different lengths, some empty, that each mix two of `themes` word ranges.
inline Corpus themed_corpus(std::size_t count, std::size_t words, std::size_t themes) {
  Rng rng(count);
  const std::size_t range = words / themes;
  std::vector<std::vector<WordId>> documents(count);
  for (auto& document : documents) {
    const std::size_t mix[] = {rng.below(themes), rng.below(themes)};
    document.resize(rng.below(1 + rng.below(200)));
    for (WordId& word : document)
      word = mix[rng.below(4) / 3] * range + rng.below(1 + rng.below(range));
  }
  return make_corpus(documents, words);
}

/// A serial collapsed Gibbs sampler in doubles, with Polya's shifted draw.
class Reference {
 public:
  Reference(const Corpus& corpus, const Priors& priors, std::vector<TopicId> assignments)
      : documents_(corpus.documents),
        alpha_(priors.alpha),
        topics_(alpha_.size()),
        z_(std::move(assignments)),
        word_(corpus.vocabulary.size() * topics_, priors.beta),
        total_(topics_, static_cast<double>(corpus.vocabulary.size()) * priors.beta) {
    for (const WordPrior& prior : priors.word_priors) {
      word_[prior.word * topics_ + prior.topic] += prior.weight;
      total_[prior.topic] += prior.weight;
    }
    word_prior_ = word_;
    total_prior_ = total_;
    for (std::size_t token = 0; token < z_.size(); ++token) count(token, 1);
  }

  /// p(z = k) of one token, given all the others.
  std::vector<double> conditional(std::size_t document, std::size_t token) {
    std::vector<double> in_document = document_counts(document);
    --in_document[z_[token]];
    count(token, -1);
    std::vector<double> weights(topics_);
    const double sum = weigh(token, in_document, weights);
    for (double& weight : weights) weight /= sum;
    count(token, 1);
    return weights;
  }

  void sweep(Rng& rng) {
    std::vector<double> weights(topics_);
    for (std::size_t d = 0; d < documents_.size(); ++d) {
      std::vector<double> in_document = document_counts(d);
      for (auto token = documents_.offsets[d]; token < documents_.offsets[d + 1]; ++token) {
        --in_document[z_[token]];
        count(token, -1);
        const double sum = weigh(token, in_document, weights);
        double left = rng.uniform() * weights[z_[token]];
        left += sum * (0.375 + rng.uniform() / 4);
        for (; left >= weights[z_[token]]; z_[token] = (z_[token] + 1) % topics_)
          left -= weights[z_[token]];
        ++in_document[z_[token]];
        count(token, 1);
      }
    }
  }

  /// ln p(w, z), as the chain of predictives of one token after another.
  double log_joint() const {
    std::vector<double> word = word_prior_;
    std::vector<double> total = total_prior_;
    double sum = 0;
    for (std::size_t d = 0; d < documents_.size(); ++d) {
      std::vector<double> in_document = alpha_;
      double length = 0;
      for (const double alpha : alpha_) length += alpha;
      for (auto token = documents_.offsets[d]; token < documents_.offsets[d + 1]; ++token) {
        const TopicId k = z_[token];
        sum += std::log(in_document[k]++ / length++ *
                        word[documents_.tokens[token] * topics_ + k]++ / total[k]++);
      }
    }
    return sum;
  }

 private:
  void count(std::size_t token, int change) {
    word_[documents_.tokens[token] * topics_ + z_[token]] += change;
    total_[z_[token]] += change;
  }

  std::vector<double> document_counts(std::size_t d) const {
    std::vector<double> counts = alpha_;
    for (auto token = documents_.offsets[d]; token < documents_.offsets[d + 1]; ++token)
      ++counts[z_[token]];
    return counts;
  }

  double weigh(std::size_t token, const std::vector<double>& in_document,
               std::vector<double>& weights) const {
    const double* in_word = &word_[documents_.tokens[token] * topics_];
    double sum = 0;
    for (std::size_t k = 0; k < topics_; ++k)
      sum += weights[k] = in_document[k] * in_word[k] / total_[k];
    return sum;
  }

  const Documents& documents_;
  std::vector<double> alpha_;
  std::size_t topics_;
  std::vector<TopicId> z_;
  std::vector<double> word_;  // These include the priors.
  std::vector<double> total_;
  std::vector<double> word_prior_;
  std::vector<double> total_prior_;
};

}  // namespace polya::sampler
