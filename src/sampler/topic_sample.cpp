#include "sampler/topic_sample.hpp"

#include <algorithm>
#include <utility>

namespace polya::sampler {
namespace {

struct Document {
  std::uint64_t number;
  std::uint64_t length;
  std::uint64_t first = 0;
};

std::vector<TopicTokens> sample_by_topic(const Tokens& tokens, std::size_t topic_count,
                                         std::uint64_t step) {
  std::vector<Document> documents;
  std::vector<WordId> words;
  std::vector<TopicId> topics;
  for (std::size_t d = 0; d < tokens.documents(); ++d) {
    if (tokens.numbers[d] % step != 0) continue;
    documents.push_back({tokens.numbers[d], tokens.topics_of(d).size()});
    for (std::uint64_t t = tokens.offsets[d]; t < tokens.offsets[d + 1]; ++t) {
      words.push_back(tokens.words()[t]);
      topics.push_back(tokens.topics[t]);
    }
  }
  concatenate(tokens.ranks, documents);
  concatenate(tokens.ranks, words);
  concatenate(tokens.ranks, topics);
  for (std::size_t d = 1; d < documents.size(); ++d)
    documents[d].first = documents[d - 1].first + documents[d - 1].length;
  std::ranges::sort(documents, {}, &Document::number);

  std::vector<TopicTokens> by_topic(topic_count);
  std::vector<std::uint64_t> last_document(topic_count, tokens.all_documents);
  for (const auto [number, length, first] : documents) {
    for (std::uint64_t t = first; t < first + length; ++t) {
      TopicTokens& pieces = by_topic[topics[t]];
      if (std::exchange(last_document[topics[t]], number) != number) pieces.ends.emplace_back();
      pieces.words.push_back(words[t]);
      pieces.ends.back() = pieces.words.size();
    }
  }
  return by_topic;
}

}  // namespace

TopicSample::TopicSample(const Tokens& tokens, std::size_t topics, std::uint64_t most_tokens)
    : by_topic(sample_by_topic(tokens, topics, 1 + tokens.all_tokens / most_tokens)),
      by_word(tokens.frequencies.size()) {
  for (std::size_t k = 0; k < topics; ++k) {
    for (const WordId word : by_topic[k].words) {
      std::vector<Cell>& row = by_word[word];
      if (row.empty() || row.back().topic != k) row.push_back({static_cast<TopicId>(k), 0});
      ++row.back().count;
    }
  }
}

}  // namespace polya::sampler
