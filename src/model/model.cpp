#include "polya/model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <string_view>
#include <tuple>

#include "corpus/unicode.hpp"
#include "polya/error.hpp"

namespace polya {
namespace {

// Within these bounds no sum of counts and priors overflows, and no probability rounds to zero.
constexpr double kSmallest = 1e-100;
constexpr double kLargest = 1e100;

bool in_range(double value) { return value >= kSmallest && value <= kLargest; }

void require(bool holds, std::string_view fault) {
  if (!holds) throw InputError(fmt::format("the model is not valid: {}", fault));
}

void validate_priors(const Model& model) {
  const Priors& priors = model.priors;
  require(std::ranges::all_of(priors.alpha, in_range), "an alpha is out of range");
  require(in_range(priors.beta), "beta is out of range");
  for (const WordPrior& prior : priors.word_priors) {
    require(prior.word < model.vocabulary.size() && prior.topic < model.topics() &&
                in_range(prior.weight),
            "a word prior is out of range");
  }
  const auto cell = [](const WordPrior& prior) { return std::tuple(prior.word, prior.topic); };
  require(std::ranges::adjacent_find(priors.word_priors, std::greater_equal(), cell) ==
              priors.word_priors.end(),
          "the word priors are out of order");
}

void validate_counts(const Model& model) {
  const WordTopicCounts& counts = model.counts;
  require(counts.offsets.size() == model.vocabulary.size() + 1 && counts.offsets.front() == 0 &&
              std::ranges::is_sorted(counts.offsets) &&
              counts.offsets.back() == counts.topics.size() &&
              counts.counts.size() == counts.topics.size(),
          "the counts do not fit the vocabulary");
  require(std::ranges::all_of(counts.counts, in_range), "a count is out of range");
  for (WordId word = 0; word < counts.words(); ++word) {
    const auto topics = counts.topics_of(word);
    require(std::ranges::adjacent_find(topics, std::greater_equal()) == topics.end() &&
                (topics.empty() || topics.back() < model.topics()),
            "a word's topics are out of order or out of range");
  }
}

void validate_training(const TrainingSummary& training) {
  const auto is_sound = [](const CurvePoint& point) {
    return point.sweep >= 0 && std::isfinite(point.log_likelihood_per_token);
  };
  require(is_sound({training.iterations, training.log_likelihood_per_token}) &&
              std::ranges::all_of(training.curve, is_sound),
          "a sweep or a likelihood is out of range");
}

}  // namespace

void validate(const Model& model) {
  require(model.topics() >= 1 && model.topics() <= kMaxTopics, "it has no topics, or too many");
  require(model.vocabulary.size() >= 1, "it has no words");
  require(model.topic_names.empty() || model.topic_names.size() == model.topics(),
          "it needs one name a topic, or none");
  require(std::ranges::all_of(model.topic_names, is_utf8), "a topic's name is not UTF-8");
  validate_priors(model);
  validate_counts(model);
  validate_training(model.training);
}

}  // namespace polya
