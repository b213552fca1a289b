#include "report/topic_table.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <vector>

namespace polya {

std::vector<double> topic_shares(const Model& model) {
  std::vector<double> shares = TopicWords(model).sizes();
  const double tokens = std::accumulate(shares.begin(), shares.end(), 0.0);
  for (double& share : shares) share = tokens > 0 ? share / tokens : 0;
  return shares;
}

std::string word_list(const Model& model, std::span<const RankedWord> words) {
  const bool has_space = std::ranges::any_of(words, [&](const RankedWord& entry) {
    return model.vocabulary[entry.word].find(' ') != std::string::npos;
  });
  std::string list;
  for (const RankedWord& entry : words) {
    if (!list.empty()) list += has_space ? ", " : " ";
    list += model.vocabulary[entry.word];
  }
  return list;
}

void print_topics(std::ostream& out, const Terminal& terminal, const Model& model,
                  const RankOptions& ranking, std::span<const double> stability) {
  constexpr auto kRight = TextTable::Align::kRight;
  const bool named = !model.topic_names.empty();
  std::vector<TextTable::Column> columns{{"topic", kRight}};
  if (named) columns.push_back({"name"});
  columns.push_back({"share", kRight});
  if (!stability.empty()) columns.push_back({"stability", kRight});
  columns.push_back({"words"});
  TextTable table(columns);

  const std::vector<double> shares = topic_shares(model);
  const auto best = top_words(model, ranking);
  for (std::size_t topic = 0; topic < model.topics(); ++topic) {
    std::vector<std::string> row{std::to_string(topic)};
    if (named) row.push_back(topic_name(model, topic));
    row.push_back(fmt::format("{:.1f}%", 100 * shares[topic]));
    if (!stability.empty()) row.push_back(fmt::format("{:.2f}", stability[topic]));
    row.push_back(best[topic].empty() ? "(empty)" : word_list(model, best[topic]));
    table.add_row(row);
  }
  table.print(out, terminal);
}

}  // namespace polya
