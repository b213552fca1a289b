#include "sampler/topic_sample.hpp"

#include <utility>

#include "sampler/document_sample.hpp"

namespace polya::sampler {
namespace {

std::vector<TopicTokens> sort_by_topic(const DocumentSample& sample, std::size_t topics) {
  const Documents& documents = sample.documents;
  std::vector<TopicTokens> by_topic(topics);
  std::vector<std::size_t> last_document(topics, documents.size());
  for (std::size_t d = 0; d < documents.size(); ++d) {
    for (std::uint64_t t = documents.offsets[d]; t < documents.offsets[d + 1]; ++t) {
      TopicTokens& pieces = by_topic[sample.topics[t]];
      if (std::exchange(last_document[sample.topics[t]], d) != d) pieces.ends.emplace_back();
      pieces.words.push_back(documents.tokens[t]);
      pieces.ends.back() = pieces.words.size();
    }
  }
  return by_topic;
}

}  // namespace

TopicSample::TopicSample(const Tokens& tokens, std::size_t topics, std::uint64_t most_tokens)
    : by_topic(sort_by_topic({tokens, most_tokens}, topics)), by_word(tokens.frequencies.size()) {
  for (std::size_t k = 0; k < topics; ++k) {
    for (const WordId word : by_topic[k].words) {
      std::vector<Cell>& row = by_word[word];
      if (row.empty() || row.back().topic != k) row.push_back({static_cast<TopicId>(k), 0});
      ++row.back().count;
    }
  }
}

}  // namespace polya::sampler
