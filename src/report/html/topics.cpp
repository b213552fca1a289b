// What the page knows from the model alone.
#include "polya/topics.hpp"

#include <algorithm>
#include <cmath>

#include "report/html/page_data.hpp"
#include "report/numbering.hpp"
#include "report/terminal.hpp"
#include "report/topic_map.hpp"
#include "support/workers.hpp"

namespace polya::page {
namespace {

constexpr std::size_t kSliderSteps = 10;
constexpr std::size_t kCommonWords = 20'000;
constexpr std::size_t kTopicsOfAWord = 8;
constexpr std::size_t kMappedTopics = 1000;
constexpr std::size_t kRelatedTopics = 5;
constexpr int kLongestWord = 100;

int words_to_show(std::size_t topics) {
  return std::clamp(20'000 / static_cast<int>(topics), 5, 20);
}

double count_of(const WordTopicCounts& counts, WordId word, std::size_t topic) {
  const std::span<const TopicId> topics = counts.topics_of(word);
  const auto found = std::ranges::lower_bound(topics, topic);
  const bool present = found != topics.end() && *found == topic;
  return present ? counts.counts_of(word)[found - topics.begin()] : 0;
}

Json describe_word(const Model& model, WordId word, double frequency) {
  std::vector<Scored> topics = largest(model.counts.counts_of(word), kTopicsOfAWord);
  for (Scored& entry : topics) {
    entry = {model.counts.topics_of(word)[entry.item],
             std::round(100 * entry.score / frequency) / 100};
  }
  std::erase_if(topics, [](const Scored& entry) { return !(entry.score > 0); });
  return Json::array({shortened(printable(model.vocabulary[word]), kLongestWord),
                      std::llround(frequency), pairs(topics)});
}

}  // namespace

void add_words(Json& data, const Model& model, int threads) {
  std::vector<std::vector<std::vector<RankedWord>>> rankings(kSliderSteps + 1);
  Workers(threads).for_each(rankings.size(), [&](std::size_t step, int /*worker*/) {
    rankings[step] =
        top_words(model, {.words = words_to_show(model.topics()),
                          .by = step == kSliderSteps ? Ranking::kProbability : Ranking::kRelevance,
                          .lambda = static_cast<double>(step) / kSliderSteps});
  });

  const TopicWords phi(model);
  std::vector<double> frequencies(phi.words());
  for (WordId word = 0; word < phi.words(); ++word) frequencies[word] = phi.frequency(word);
  Numbering in_page;
  for (const Scored& word : largest(frequencies, kCommonWords)) in_page(word.item);

  for (std::size_t k = 0; k < model.topics(); ++k) {
    Json& topic = data["topics"][k];
    Numbering in_topic;
    for (const auto& ranking : rankings) {
      Json order = Json::array();
      for (const RankedWord& entry : ranking[k]) order.push_back(in_topic(entry.word));
      topic["rankings"].push_back(std::move(order));
    }
    std::vector<Scored> words;
    for (const WordId word : in_topic.words()) {
      words.push_back({in_page(word), count_of(model.counts, word, k)});
    }
    topic["words"] = pairs(words);
  }
  for (const WordId word : in_page.words()) {
    data["words"].push_back(describe_word(model, word, frequencies[word]));
  }
}

void add_map(Json& data, const Model& model, int threads) {
  std::vector<std::size_t> mapped;
  for (const auto& [topic, size] : largest(TopicWords(model).sizes(), kMappedTopics)) {
    if (size > 0) mapped.push_back(topic);
  }
  const Eigen::MatrixXd distances = topic_distances(model, mapped, threads);
  const Eigen::MatrixX2d points = classical_scaling(distances);
  for (Eigen::Index i = 0; i < points.rows(); ++i) {
    Best nearest(kRelatedTopics);
    for (Eigen::Index j = 0; j < points.rows(); ++j) {
      if (j != i) nearest.offer(mapped[j], 1 - distances(j, i));
    }
    Json& topic = data["topics"][mapped[i]];
    topic["place"] = {rounded(points(i, 0)), rounded(points(i, 1))};
    topic["related"] = pairs(nearest.ranked());
  }
}

}  // namespace polya::page
