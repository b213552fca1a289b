#include "sampler/tallies.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace polya::sampler {
namespace {

constexpr std::size_t kDocumentsPerTask = 128;
constexpr std::size_t kWordsPerTask = 256;

struct alignas(64) DocumentTally {
  explicit DocumentTally(std::size_t topics) : by_topic(topics), counts(topics), seen(topics + 1) {}

  void add(std::span<const TopicId> topics) {
    std::size_t distinct = 0;
    if (topics.size() > counts.size()) {
      for (const TopicId topic : topics) ++counts[topic];
      for (std::size_t topic = 0; topic < counts.size(); ++topic) {
        seen[distinct] = static_cast<TopicId>(topic);
        distinct += counts[topic] > 0 ? 1 : 0;
      }
    } else {
      for (const TopicId topic : topics) {
        seen[distinct] = topic;
        distinct += counts[topic]++ == 0 ? 1 : 0;
      }
    }
    for (const TopicId topic : std::span(seen).first(distinct)) {
      by_topic[topic].add(std::exchange(counts[topic], 0));
    }
    lengths.add(topics.size());
  }

  std::vector<CountTally> by_topic;
  CountTally lengths;
  std::vector<std::uint32_t> counts;
  std::vector<TopicId> seen;
};

struct alignas(64) CellTally : CountTally {};

template <typename Part, typename Pick>
CountHistogram merged(const std::vector<Part>& parts, Pick pick) {
  CountTally all;
  for (const Part& part : parts) all.add(pick(part).histogram());
  return all.histogram();
}

}  // namespace

ComponentCounts tally_documents(const Tokens& tokens, std::size_t topics, const Workers& workers) {
  std::vector<DocumentTally> parts(workers.size(), DocumentTally(topics));
  workers.for_ranges(tokens.documents(), kDocumentsPerTask,
                     [&](std::size_t begin, std::size_t end, int w) {
                       for (std::size_t d = begin; d < end; ++d) parts[w].add(tokens.topics_of(d));
                     });
  ComponentCounts counts{.components = std::vector<CountHistogram>(topics)};
  workers.for_each(topics, [&](std::size_t k, int) {
    counts.components[k] = merged(
        parts, [&](const DocumentTally& part) -> auto& { return part.by_topic[k]; });
  });
  counts.row_totals = merged(
      parts, [](const DocumentTally& part) -> auto& { return part.lengths; });
  return counts;
}

PooledCounts tally_topics(const WordTable& table, std::span<const std::int64_t> totals,
                          std::span<const WordPrior> word_priors, const Workers& workers) {
  std::vector<CellTally> parts(workers.size());
  workers.for_ranges(table.words(), kWordsPerTask, [&](std::size_t begin, std::size_t end, int w) {
    for (auto word = static_cast<WordId>(begin); word < end; ++word) {
      table.for_each_count(word, [&](TopicId, std::uint64_t count) { parts[w].add(count); });
    }
  });
  PooledCounts pooled{.cells = merged(parts, std::identity()),
                      .row_totals = {totals.begin(), totals.end()},
                      .components = table.words()};
  std::vector<std::uint64_t> seeded;
  for (const WordPrior& prior : word_priors) seeded.push_back(table.count(prior.word, prior.topic));
  set_seeded_apart(pooled, word_priors, seeded);
  return pooled;
}

void set_seeded_apart(PooledCounts& pooled, std::span<const WordPrior> word_priors,
                      std::span<const std::uint64_t> counts) {
  if (word_priors.empty()) return;
  pooled.extra_mass.resize(pooled.row_totals.size());
  for (std::size_t i = 0; i < word_priors.size(); ++i) {
    pooled.seeded_cells.push_back({counts[i], word_priors[i].weight});
    pooled.extra_mass[word_priors[i].topic] += word_priors[i].weight;
    if (counts[i] > 0)
      --std::ranges::lower_bound(pooled.cells, counts[i], {}, &CountBin::count)->rows;
  }
}

WordTopicCounts list_counts(const WordTable& table, const Workers& workers) {
  WordTopicCounts listed;
  listed.offsets.resize(table.words() + 1);
  const auto for_each_word = [&](auto visit) {
    workers.for_ranges(table.words(), kWordsPerTask, [&](std::size_t begin, std::size_t end, int) {
      for (auto word = static_cast<WordId>(begin); word < end; ++word) visit(word);
    });
  };
  for_each_word([&](WordId word) { listed.offsets[word + 1] = table.topics_in(word); });
  std::partial_sum(listed.offsets.begin(), listed.offsets.end(), listed.offsets.begin());
  listed.topics.resize(listed.offsets.back());
  listed.counts.resize(listed.offsets.back());
  for_each_word([&](WordId word) {
    std::uint64_t entry = listed.offsets[word];
    table.for_each_count(word, [&](TopicId topic, std::uint64_t count) {
      listed.topics[entry] = topic;
      listed.counts[entry++] = static_cast<double>(count);
    });
  });
  return listed;
}

}  // namespace polya::sampler
