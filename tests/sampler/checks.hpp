// Checks that the CPU's tests and the GPU's share.
#pragma once

#include <boost/math/special_functions/gamma.hpp>
#include <functional>
#include <map>
#include <numeric>

#include "catch.hpp"
#include "polya/topics.hpp"
#include "polya/train.hpp"
#include "reference.hpp"
#include "sampler/dealer.hpp"

namespace polya::sampler {

/// Every topic is 0.
inline Tokens tokens_of(const Corpus& corpus) {
  const CorpusView view(corpus);
  const Workers workers(1);
  Dealer dealer(&view, alone());
  Tokens tokens(dealer.share_out(count_words(view, workers)));
  dealer.hand_out(tokens, {}, workers);
  return tokens;
}

/// The documents as the sampler has them.
inline Documents documents_of(const Tokens& tokens) {
  Documents documents{.offsets = tokens.offsets};
  for (std::uint64_t t = 0; t < tokens.size(); ++t) documents.tokens.push_back(tokens.words()[t]);
  return documents;
}

inline bool same(const Trained& a, const Trained& b) {
  return a.assignments == b.assignments && a.model.counts == b.model.counts &&
         a.model.priors == b.model.priors && a.model.training == b.model.training;
}

inline WordTopicCounts recount(const Corpus& corpus, const std::vector<TopicId>& assignments) {
  std::vector<std::map<TopicId, double>> rows(corpus.vocabulary.size());
  for (std::size_t t = 0; t < assignments.size(); ++t)
    ++rows[corpus.documents.tokens[t]][assignments[t]];
  WordTopicCounts counts;
  for (const auto& row : rows) {
    for (const auto& [topic, count] : row) {
      counts.topics.push_back(topic);
      counts.counts.push_back(count);
    }
    counts.offsets.push_back(counts.topics.size());
  }
  return counts;
}

/// For each topic, the theme of its likeliest word.
inline std::vector<std::size_t> themes_of(const Model& model, std::size_t words_per_theme) {
  std::vector<std::size_t> themes;
  for (const auto& words : top_words(model)) themes.push_back(words.at(0).word / words_per_theme);
  return themes;
}

/// The p-value of the final states of independent chains, against the enumerated posterior.
inline double posterior_p_value(const Corpus& corpus, const Priors& priors, int chains,
                                const std::function<std::vector<TopicId>(int)>& final_state) {
  const std::size_t topics = priors.alpha.size();
  const std::size_t tokens = corpus.documents.tokens.size();
  std::vector<double> posterior(static_cast<std::size_t>(std::pow(topics, tokens)));
  for (std::size_t state = 0; state < posterior.size(); ++state) {
    std::vector<TopicId> z(tokens);
    for (std::size_t t = tokens, rest = state; t-- > 0; rest /= topics) z[t] = rest % topics;
    posterior[state] = std::exp(Reference(corpus, priors, z).log_joint());
  }
  std::vector<double> seen(posterior.size());
  for (int chain = 0; chain < chains; ++chain) {
    std::size_t state = 0;
    for (const TopicId topic : final_state(chain)) state = state * topics + topic;
    ++seen[state];
  }
  const double scale = chains / std::accumulate(posterior.begin(), posterior.end(), 0.0);
  double statistic = 0;
  for (std::size_t state = 0; state < posterior.size(); ++state) {
    const double expected = posterior[state] * scale;
    REQUIRE(expected > 5);
    statistic += (seen[state] - expected) * (seen[state] - expected) / expected;
  }
  return boost::math::gamma_q(static_cast<double>(posterior.size() - 1) / 2, statistic / 2);
}

}  // namespace polya::sampler
