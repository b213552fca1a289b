#include "polya/topics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "dirichlet/polya_likelihood.hpp"
#include "polya/error.hpp"

namespace polya {
namespace {

std::span<const WordPrior> priors_of(const Priors& priors, WordId word) {
  const auto& all = priors.word_priors;
  return {std::ranges::lower_bound(all, word, {}, &WordPrior::word),
          std::ranges::upper_bound(all, word, {}, &WordPrior::word)};
}

}  // namespace

TopicWords::TopicWords(const Model& model)
    : model_(&model),
      sizes_(model.topics()),
      prior_sums_(model.topics(), model.priors.beta * static_cast<double>(words())) {
  const WordTopicCounts& counts = model.counts;
  for (std::size_t i = 0; i < counts.topics.size(); ++i)
    sizes_[counts.topics[i]] += counts.counts[i];
  for (const WordPrior& prior : model.priors.word_priors) prior_sums_[prior.topic] += prior.weight;
  for (std::size_t k = 0; k < topics(); ++k) {
    masses_.push_back(sizes_[k] + prior_sums_[k]);
    floors_.push_back(predictive(0, model.priors.beta, sizes_[k], prior_sums_[k]));
  }
}

double TopicWords::frequency(WordId word) const {
  const auto counts = model_->counts.counts_of(word);
  return std::accumulate(counts.begin(), counts.end(), 0.0);
}

double TopicWords::count(WordId word, std::size_t topic) const {
  if (word >= words() || topic >= topics()) {
    throw InputError(fmt::format("the model has {} words and {} topics, so no word {} in topic {}",
                                 words(), topics(), word, topic));
  }
  const auto listed = model_->counts.topics_of(word);
  const auto found = std::ranges::lower_bound(listed, topic);
  if (found == listed.end() || *found != topic) return 0;
  return model_->counts.counts_of(word)[static_cast<std::size_t>(found - listed.begin())];
}

double TopicWords::prior(WordId word, std::size_t topic) const {
  const auto extras = priors_of(model_->priors, word);
  const auto extra = std::ranges::find(extras, topic, &WordPrior::topic);
  return model_->priors.beta + (extra == extras.end() ? 0 : extra->weight);
}

double TopicWords::pseudo_count(WordId word, std::size_t topic) const {
  return count(word, topic) + prior(word, topic);
}

double TopicWords::probability(WordId word, std::size_t topic) const {
  const double n = count(word, topic);
  return predictive(n, prior(word, topic), sizes_[topic], prior_sums_[topic]);
}

void TopicWords::probabilities(WordId word, std::span<double> by_topic) const {
  thread_local std::vector<Entry> entries;
  above_floor(word, entries);
  std::ranges::copy(floors_, by_topic.begin());
  for (const Entry& entry : entries) by_topic[entry.topic] = entry.probability;
}

void TopicWords::above_floor(WordId word, std::vector<Entry>& entries) const {
  const auto listed = model_->counts.topics_of(word);
  const auto counts = model_->counts.counts_of(word);
  entries.resize(listed.size());
  for (std::size_t i = 0; i < listed.size(); ++i) {
    const TopicId k = listed[i];
    entries[i] = {k, predictive(counts[i], model_->priors.beta, sizes_[k], prior_sums_[k])};
  }
  for (const WordPrior& extra : priors_of(model_->priors, word)) {
    auto at = std::ranges::lower_bound(entries, extra.topic, {}, &Entry::topic);
    if (at == entries.end() || at->topic != extra.topic) at = entries.insert(at, {extra.topic});
    at->probability = probability(word, extra.topic);
  }
}

Interval TopicWords::credible_interval(WordId word, std::size_t topic, double level) const {
  const double own = pseudo_count(word, topic);
  const double others = masses_[topic] - own;
  return others > 0 ? Beta(own, others).interval(level) : Interval{1, 1};
}

}  // namespace polya
