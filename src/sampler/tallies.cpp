#include "sampler/tallies.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "sampler/word_blocks.hpp"

namespace polya::sampler {
namespace {

constexpr std::size_t kDocumentsPerTask = 128;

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

struct alignas(64) TopicTally {
  CountTally cells;
  std::vector<std::uint64_t> totals;
};

template <typename Part, typename Pick>
CountHistogram merged(const std::vector<Part>& parts, Pick pick) {
  CountTally all;
  for (const Part& part : parts) all.add(pick(part).histogram());
  return all.histogram();
}

void add_bins(CountHistogram& histogram, const CountHistogram& more) {
  CountTally both;
  both.add(histogram);
  both.add(more);
  histogram = both.histogram();
}

template <typename ForEachCount>
PooledCounts pool(std::size_t words, std::size_t topics, ForEachCount for_each_count,
                  std::span<const WordPrior> word_priors, const Workers& workers, Ranks& ranks) {
  std::vector<TopicTally> parts(workers.size(), {.totals = std::vector<std::uint64_t>(topics)});
  for_own_blocks(words, workers, ranks, [&](WordBlock block, int w) {
    for (WordId word = block.begin; word < block.end; ++word) {
      for_each_count(word, [&part = parts[w]](TopicId topic, std::uint64_t count) {
        part.cells.add(count);
        part.totals[topic] += count;
      });
    }
  });
  PooledCounts pooled{.cells = merged(
                          parts, [](const TopicTally& part) -> auto& { return part.cells; }),
                      .row_totals = std::vector<std::uint64_t>(topics),
                      .components = words,
                      .extra_mass = std::vector<double>(word_priors.empty() ? 0 : topics)};
  for (const TopicTally& part : parts) {
    std::ranges::transform(part.totals, pooled.row_totals, pooled.row_totals.begin(), std::plus());
  }
  combine(ranks, pooled.cells, add_bins);
  sum(ranks, pooled.row_totals);
  // Cells with priors of their own leave the pool.
  for (const WordPrior& prior : word_priors) {
    pooled.extra_mass[prior.topic] += prior.weight;
    pooled.seeded_cells.push_back({0, prior.weight});
    for_each_count(prior.word, [&](TopicId topic, std::uint64_t count) {
      if (topic != prior.topic) return;
      pooled.seeded_cells.back().count = count;
      --std::ranges::lower_bound(pooled.cells, count, {}, &CountBin::count)->rows;
    });
  }
  return pooled;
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
  combine(tokens.ranks, counts.row_totals, add_bins);
  combine(tokens.ranks, counts.components, [&](auto& components, const auto& more) {
    workers.for_each(topics, [&](std::size_t k, int) { add_bins(components[k], more[k]); });
  });
  return counts;
}

PooledCounts tally_topics(const WordTable& table, std::span<const WordPrior> word_priors,
                          const Workers& workers, Ranks& ranks) {
  const auto for_each_count = [&](WordId word, auto visit) { table.for_each_count(word, visit); };
  return pool(table.words(), table.topics(), for_each_count, word_priors, workers, ranks);
}

PooledCounts tally_topics(const WordTopicCounts& counts, std::size_t topics,
                          std::span<const WordPrior> word_priors, const Workers& workers) {
  const auto for_each_count = [&](WordId word, auto visit) {
    for (std::uint64_t entry = counts.offsets[word]; entry < counts.offsets[word + 1]; ++entry) {
      visit(counts.topics[entry], static_cast<std::uint64_t>(counts.counts[entry]));
    }
  };
  return pool(counts.words(), topics, for_each_count, word_priors, workers, alone());
}

WordTopicCounts list_counts(const WordTable& table, WordId begin, WordId end) {
  WordTopicCounts listed;
  for (WordId word = begin; word < end; ++word)
    listed.offsets.push_back(listed.offsets.back() + table.topics_in(word));
  listed.topics.resize(listed.offsets.back());
  listed.counts.resize(listed.offsets.back());
  for (WordId word = begin; word < end; ++word) {
    std::uint64_t entry = listed.offsets[word - begin];
    table.for_each_count(word, [&](TopicId topic, std::uint64_t count) {
      listed.topics[entry] = topic;
      listed.counts[entry++] = static_cast<double>(count);
    });
  }
  return listed;
}

}  // namespace polya::sampler
