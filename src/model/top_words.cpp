// Ranking the words of each topic.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "model/exclusivity.hpp"
#include "polya/error.hpp"
#include "polya/topics.hpp"

namespace polya {
namespace {

using Rankings = std::vector<std::vector<RankedWord>>;

bool is_better(const RankedWord& a, const RankedWord& b) {
  return a.score != b.score ? a.score > b.score : a.word < b.word;
}

void keep_best(std::vector<RankedWord>& words, std::size_t wanted) {
  const auto kept = static_cast<std::ptrdiff_t>(std::min(wanted, words.size()));
  std::ranges::partial_sort(words, words.begin() + kept, is_better);
  words.erase(words.begin() + kept, words.end());
}

/// Each topic's `wanted` best words in one pass. `scorer(word, entries)` makes the function that
/// scores that word's probability in a topic.
template <typename Scorer>
Rankings rank(const TopicWords& phi, std::size_t wanted, const Scorer& scorer) {
  Rankings best(phi.topics());
  std::vector<double> bar(phi.topics(), -HUGE_VAL);
  std::vector<TopicWords::Entry> entries;
  for (WordId word = 0; word < phi.words(); ++word) {
    phi.above_floor(word, entries);
    const auto score_of = scorer(word, entries);
    for (const auto& [topic, probability] : entries) {
      const double score = score_of(probability);
      if (score <= bar[topic]) continue;
      best[topic].push_back({word, probability, score});
      if (best[topic].size() < 2 * wanted) continue;
      keep_best(best[topic], wanted);
      bar[topic] = best[topic].back().score;
    }
  }
  for (auto& words : best) keep_best(words, wanted);
  return best;
}

Rankings by_probability(const TopicWords& phi, std::size_t wanted) {
  return rank(phi, wanted, [](WordId, const auto&) { return std::identity(); });
}

// lambda ln phi + (1 - lambda) ln(phi / p(w)) = ln phi - (1 - lambda) ln p(w)
Rankings by_relevance(const TopicWords& phi, std::size_t wanted, double lambda) {
  const double tokens = std::max(1.0, std::accumulate(phi.sizes().begin(), phi.sizes().end(), 0.0));
  return rank(phi, wanted, [&](WordId word, const auto&) {
    const double penalty = (1 - lambda) * std::log(std::max(1.0, phi.frequency(word)) / tokens);
    return [penalty](double probability) { return std::log(probability) - penalty; };
  });
}

/// The empirical distribution function of one field of a topic's words, at each of them. The rest
/// of the vocabulary counts as lower.
std::vector<double> quantiles(std::span<const RankedWord> words, double RankedWord::*field,
                              std::size_t vocabulary) {
  std::vector<std::pair<double, std::size_t>> falling(words.size());
  for (std::size_t i = 0; i < words.size(); ++i) falling[i] = {words[i].*field, i};
  std::ranges::sort(falling, std::greater());
  std::vector<double> result(words.size());
  std::size_t above = 0;
  for (std::size_t i = 0; i < falling.size(); ++i) {
    if (falling[i].first < falling[above].first) above = i;
    result[falling[i].second] = 1 - static_cast<double>(above) / static_cast<double>(vocabulary);
  }
  return result;
}

// FREX = 1 / (w / ECDF(exclusivity) + (1 - w) / ECDF(phi))  (Bischof and Airoldi 2012)
Rankings by_frex(const TopicWords& phi, std::size_t wanted, double weight) {
  const Exclusivity exclusivity(phi);
  Rankings all = rank(phi, phi.words(), [&](WordId, const auto& entries) {
    return
        [sum = exclusivity.denominator(entries)](double probability) { return probability / sum; };
  });
  for (auto& words : all) {
    const auto exclusive = quantiles(words, &RankedWord::score, phi.words());
    const auto frequent = quantiles(words, &RankedWord::probability, phi.words());
    for (std::size_t i = 0; i < words.size(); ++i) {
      words[i].score = 1 / (weight / exclusive[i] + (1 - weight) / frequent[i]);
    }
    keep_best(words, wanted);
    words.shrink_to_fit();
  }
  return all;
}

void require_fraction(double value, std::string_view name) {
  if (value >= 0 && value <= 1) return;
  throw InputError(fmt::format("{} must be from 0 to 1, not {}", name, value));
}

}  // namespace

Ranking parse_ranking(std::string_view name) {
  if (name == "probability") return Ranking::kProbability;
  if (name == "relevance") return Ranking::kRelevance;
  if (name == "frex") return Ranking::kFrex;
  throw InputError(fmt::format("rank words by probability, relevance or frex, not '{}'", name));
}

Rankings top_words(const Model& model, const RankOptions& options) {
  if (options.words < 1) {
    throw InputError(fmt::format("ask for at least 1 word a topic, not {}", options.words));
  }
  require_fraction(options.lambda, "lambda");
  require_fraction(options.frex_weight, "the FREX weight");
  const TopicWords phi(model);
  const auto wanted = static_cast<std::size_t>(options.words);
  if (options.by == Ranking::kRelevance) return by_relevance(phi, wanted, options.lambda);
  if (options.by == Ranking::kFrex) return by_frex(phi, wanted, options.frex_weight);
  return by_probability(phi, wanted);
}

}  // namespace polya
