#include "sampler/average.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace polya::sampler {
namespace {

constexpr std::size_t kWordsPerTask = 256;

// Calls `visit(topic, sum)` for each topic in which either has the word, rising.
template <typename Visit>
void merge_word(const WordTopicCounts& a, const WordTopicCounts& b, std::size_t word, Visit visit) {
  std::uint64_t i = a.offsets[word];
  std::uint64_t j = b.offsets[word];
  const std::uint64_t a_end = a.offsets[word + 1];
  const std::uint64_t b_end = b.offsets[word + 1];
  while (i < a_end && j < b_end) {
    const bool from_a = a.topics[i] <= b.topics[j];
    const bool from_b = b.topics[j] <= a.topics[i];
    visit(std::min(a.topics[i], b.topics[j]), a.counts[i] * from_a + b.counts[j] * from_b);
    i += from_a;
    j += from_b;
  }
  for (; i < a_end; ++i) visit(a.topics[i], a.counts[i]);
  for (; j < b_end; ++j) visit(b.topics[j], b.counts[j]);
}

}  // namespace

void Average::add(WordTopicCounts counts, const Workers& workers) {
  if (samples++ == 0) {
    sums = std::move(counts);
    return;
  }
  const auto for_each_word = [&](auto visit) {
    workers.for_ranges(counts.words(), kWordsPerTask, [&](std::size_t begin, std::size_t end, int) {
      for (std::size_t word = begin; word < end; ++word) visit(word);
    });
  };
  WordTopicCounts both;
  both.offsets.resize(counts.offsets.size());
  for_each_word([&](std::size_t word) {
    std::uint64_t entries = 0;
    merge_word(sums, counts, word, [&](TopicId, double) { ++entries; });
    both.offsets[word + 1] = entries;
  });
  std::partial_sum(both.offsets.begin(), both.offsets.end(), both.offsets.begin());
  both.topics.resize(both.offsets.back());
  both.counts.resize(both.offsets.back());
  for_each_word([&](std::size_t word) {
    std::uint64_t entry = both.offsets[word];
    merge_word(sums, counts, word, [&](TopicId topic, double sum) {
      both.topics[entry] = topic;
      both.counts[entry++] = sum;
    });
  });
  sums = std::move(both);
}

WordTopicCounts Average::mean() && {
  for (double& sum : sums.counts) sum /= static_cast<double>(samples);
  return std::move(sums);
}

}  // namespace polya::sampler
