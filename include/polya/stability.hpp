// Whether other seeds find the same topics.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "polya/model.hpp"

namespace polya {

struct TopicMatch {
  std::size_t topic = 0;  ///< In the other model.
  double similarity = 0;  ///< sum_w min(p_w, q_w) over their top 50 words: from 0 to 1.
};

/// Pairs each topic of `model` with its own topic of `other`, so that the total similarity is
/// greatest. The models have one vocabulary and the same number of topics.
std::vector<TopicMatch> match_topics(const Model& model, const Model& other);

/// For each topic of `model`, its mean similarity to its match in the models of other chains.
std::vector<double> topic_stability(const Model& model, std::span<const Model> others);

}  // namespace polya
