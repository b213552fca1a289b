// A trained topic model. It holds no documents, so it can be shared.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "polya/ids.hpp"
#include "polya/priors.hpp"
#include "polya/text_settings.hpp"
#include "polya/vocabulary.hpp"

namespace polya {

/// The non-zero word-topic counts, word by word. They are fractional once averaged over sweeps.
struct WordTopicCounts {
  std::vector<std::uint64_t> offsets{0};  ///< Word w has the entries offsets[w] .. offsets[w + 1].
  std::vector<TopicId> topics;            ///< Rising within a word.
  std::vector<double> counts;

  std::size_t words() const { return offsets.size() - 1; }

  std::span<const TopicId> topics_of(WordId word) const {
    return std::span(topics).subspan(offsets[word], offsets[word + 1] - offsets[word]);
  }
  std::span<const double> counts_of(WordId word) const {
    return std::span(counts).subspan(offsets[word], offsets[word + 1] - offsets[word]);
  }

  bool operator==(const WordTopicCounts&) const = default;
};

/// ln p(w,z)/N after one sweep.
struct CurvePoint {
  int sweep = 0;
  double log_likelihood_per_token = 0;

  bool operator==(const CurvePoint&) const = default;
};

/// How a model was trained. It holds no time, thread count or path: one seed gives one file.
struct TrainingSummary {
  std::uint64_t documents = 0;
  std::uint64_t tokens = 0;
  int iterations = 0;
  std::uint64_t seed = 0;
  bool fixed_priors = false;
  bool settled = false;                 ///< Whether the likelihood had stopped rising.
  double log_likelihood_per_token = 0;  ///< ln p(w,z)/N of the last state.
  std::vector<CurvePoint> curve;

  bool operator==(const TrainingSummary&) const = default;
};

struct Model {
  Vocabulary vocabulary;
  TextSettings text;
  Priors priors;
  WordTopicCounts counts;
  std::vector<std::string> topic_names;  ///< Empty, or one a topic; "" where a topic has no name.
  TrainingSummary training;

  std::size_t topics() const { return priors.alpha.size(); }
};

/// Throws InputError unless the parts of a model fit together and every value is in range.
void validate(const Model& model);

/// Writes a model file atomically.
void save_model(const Model& model, const std::filesystem::path& file);

/// Reads a model file, or the model of a run folder.
Model load_model(const std::filesystem::path& path);

}  // namespace polya
