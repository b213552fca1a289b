#include "polya/summary.hpp"

#include <nlohmann/json.hpp>

#include "report/table_writer.hpp"
#include "report/topic_table.hpp"

namespace polya {

std::string info_json(const Model& model, const RunRecord& record) {
  const TrainingSummary& training = model.training;
  nlohmann::ordered_json json{{"topics", model.topics()},
                              {"documents", training.documents},
                              {"vocabulary", model.vocabulary.size()},
                              {"tokens", training.tokens},
                              {"iterations", training.iterations},
                              {"alpha", model.priors.alpha},
                              {"beta", model.priors.beta},
                              {"log_likelihood_per_token", training.log_likelihood_per_token},
                              {"seed", training.seed},
                              {"fixed_priors", training.fixed_priors},
                              {"settled", training.settled},
                              {"languages", model.text.languages},
                              {"names", model.topic_names}};
  auto& curve = json["curve"] = nlohmann::ordered_json::array();
  for (const auto& [sweep, value] : training.curve) {
    curve.push_back({{"sweep", sweep}, {"log_likelihood_per_token", value}});
  }
  if (record.held_out) {
    json["held_out"] = {{"perplexity", record.held_out->perplexity()},
                        {"documents", record.held_out->documents},
                        {"scored_tokens", record.held_out->scored_tokens},
                        {"unknown_tokens", record.held_out->unknown_tokens}};
  }
  if (record.chains > 1) json.update({{"chains", record.chains}, {"stability", record.stability}});
  if (!record.command.empty()) json["command"] = record.command;
  return json_text(json);
}

std::string topics_json(const Model& model, const RankOptions& ranking, bool intervals,
                        std::span<const double> stability) {
  const TopicWords phi(model);
  const std::vector<double> shares = topic_shares(model);
  const auto best = top_words(model, ranking);
  auto topics = nlohmann::ordered_json::array();
  for (std::size_t k = 0; k < model.topics(); ++k) {
    nlohmann::ordered_json topic{{"topic", k},
                                 {"name", topic_name(model, k)},
                                 {"share", shares[k]},
                                 {"alpha", model.priors.alpha[k]}};
    if (!stability.empty()) topic["stability"] = stability[k];
    auto& words = topic["words"] = nlohmann::ordered_json::array();
    for (const RankedWord& entry : best[k]) {
      words.push_back({{"word", model.vocabulary[entry.word]}, {"probability", entry.probability}});
      if (ranking.by != Ranking::kProbability) words.back()["score"] = entry.score;
      if (!intervals) continue;
      const auto [lower, upper] = phi.credible_interval(entry.word, k);
      words.back().update({{"lower", lower}, {"upper", upper}});
    }
    topics.push_back(std::move(topic));
  }
  return json_text(topics);
}

}  // namespace polya
