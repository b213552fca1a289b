#include "polya/seed_words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "corpus/unicode.hpp"
#include "polya/encoder.hpp"
#include "polya/error.hpp"
#include "sampler/training.hpp"

namespace polya {
namespace {

// Words stand between commas, semicolons or tabs, or between spaces on a line that has none.
std::vector<std::string> split_words(std::string_view list) {
  constexpr std::string_view kMarks = ",;\t";
  const std::string_view separators = list.find_first_of(kMarks) == list.npos ? " " : kMarks;
  std::vector<std::string> words;
  while (!list.empty()) {
    const std::size_t end = std::min(list.size(), list.find_first_of(separators));
    if (const auto word = trim(list.substr(0, end)); !word.empty()) words.emplace_back(word);
    list.remove_prefix(std::min(list.size(), end + 1));
  }
  return words;
}

}  // namespace

std::vector<SeedTopic> read_seed_words(const std::filesystem::path& file) {
  std::vector<SeedTopic> topics;
  for (const std::string& line : read_word_list(file)) {
    const std::size_t colon = line.find_first_of(":=\t");
    SeedTopic topic;
    if (colon != line.npos) {
      topic = {std::string(trim(line.substr(0, colon))), split_words(trim(line.substr(colon + 1)))};
    }
    if (topic.name.empty() || topic.words.empty()) {
      throw InputError(fmt::format("{}: write the line \"{}\" as \"name: word word word\"",
                                   file.string(), line));
    }
    // A name may have several lines.
    const auto same = std::ranges::find(topics, topic.name, &SeedTopic::name);
    if (same == topics.end()) {
      topics.push_back(std::move(topic));
    } else {
      same->words.insert(same->words.end(), topic.words.begin(), topic.words.end());
    }
  }
  if (topics.empty()) {
    throw InputError(fmt::format("{} has no topic; write one a line, as \"name: word word word\"",
                                 file.string()));
  }
  return topics;
}

SeedPriors seed_priors(const Corpus& corpus, std::span<const SeedTopic> topics, double weight) {
  if (topics.empty()) return {};
  const auto frequencies = sampler::count_words(CorpusView(corpus), Workers(1));
  return sampler::seed_priors(corpus, frequencies, topics, weight);
}

SeedPriors sampler::seed_priors(const Corpus& outline, std::span<const std::uint64_t> frequencies,
                                std::span<const SeedTopic> topics, double weight) {
  SeedPriors seeded;
  if (topics.empty()) return seeded;
  Encoder encoder(outline.text, outline.vocabulary);
  std::map<WordId, std::set<TopicId>> topics_of;
  for (std::size_t k = 0; k < topics.size(); ++k) {
    const std::size_t unknown_before = seeded.unknown.size();
    for (const std::string& typed : topics[k].words) {
      if (const auto word = encoder.find(typed)) {
        topics_of[*word].insert(static_cast<TopicId>(k));
      } else {
        seeded.unknown.push_back(typed);
      }
    }
    if (seeded.unknown.size() - unknown_before == topics[k].words.size()) {
      throw InputError(fmt::format(
          "the corpus has none of the seed words of \"{}\"; `polya tokenize` shows its words, and "
          "several words between commas are one phrase",
          topics[k].name));
    }
  }
  for (const auto& [word, its_topics] : topics_of) {
    const auto frequency = static_cast<double>(std::max<std::uint64_t>(1, frequencies[word]));
    for (const TopicId topic : its_topics) {
      seeded.word_priors.push_back(
          {word, topic, weight * frequency / static_cast<double>(its_topics.size())});
    }
  }
  return seeded;
}

}  // namespace polya
