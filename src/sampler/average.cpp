#include "sampler/average.hpp"

#include <algorithm>
#include <span>

namespace polya::sampler {
namespace {

void add_word(WordTopicCounts& to, std::span<const TopicId> topics,
              std::span<const double> counts) {
  to.topics.insert(to.topics.end(), topics.begin(), topics.end());
  to.counts.insert(to.counts.end(), counts.begin(), counts.end());
  to.offsets.push_back(to.topics.size());
}

// Writes the sum for each topic in which either has the word, rising, and returns the next entry.
std::uint64_t merge_word(const WordTopicCounts& a, const WordTopicCounts& b, std::size_t word,
                         WordTopicCounts& both, std::uint64_t entry) {
  const auto write = [&](TopicId topic, double sum) {
    both.topics[entry] = topic;
    both.counts[entry++] = sum;
  };
  std::uint64_t i = a.offsets[word];
  std::uint64_t j = b.offsets[word];
  const std::uint64_t a_end = a.offsets[word + 1];
  const std::uint64_t b_end = b.offsets[word + 1];
  while (i < a_end && j < b_end) {
    const bool from_a = a.topics[i] <= b.topics[j];
    const bool from_b = b.topics[j] <= a.topics[i];
    write(std::min(a.topics[i], b.topics[j]), a.counts[i] * from_a + b.counts[j] * from_b);
    i += from_a;
    j += from_b;
  }
  for (; i < a_end; ++i) write(a.topics[i], a.counts[i]);
  for (; j < b_end; ++j) write(b.topics[j], b.counts[j]);
  return entry;
}

// `both` is working memory, with more entries than it needs.
void add_to(WordTopicCounts& sums, const WordTopicCounts& counts, WordTopicCounts& both) {
  both.topics.resize(std::max(both.topics.size(), sums.topics.size() + counts.topics.size()));
  both.counts.resize(both.topics.size());
  both.offsets.resize(sums.offsets.size());
  for (std::size_t word = 0; word < sums.words(); ++word)
    both.offsets[word + 1] = merge_word(sums, counts, word, both, both.offsets[word]);
  sums.offsets = both.offsets;
  sums.topics.assign(both.topics.data(), both.topics.data() + both.offsets.back());
  sums.counts.assign(both.counts.data(), both.counts.data() + both.offsets.back());
}

void send_block(Ranks& ranks, std::size_t to, const WordTopicCounts& block) {
  send(ranks, to, block.offsets, block.topics, block.counts);
  ranks.flush();
}

WordTopicCounts receive_block(Ranks& ranks, std::size_t from) {
  WordTopicCounts block;
  ranks.receive(from).read(block.offsets, block.topics, block.counts);
  return block;
}

}  // namespace

Average::Average(std::size_t words, const Workers& workers, Ranks& ranks)
    : words_(words), workers_(workers), ranks_(ranks), blocks_(blocks_for(words)) {
  for_own_blocks(words_, workers_, ranks_, [&](WordBlock block, int) {
    blocks_[block.number].offsets.resize(block.end - block.begin + 1);
  });
}

void Average::add(const BlockSource& counts) {
  std::vector<WordTopicCounts> scratch(workers_.size());
  for_own_blocks(words_, workers_, ranks_, [&](WordBlock block, int worker) {
    add_to(blocks_[block.number], counts(block), scratch[worker]);
  });
}

void Average::add(const WordTopicCounts& counts) {
  add([&](WordBlock block) {
    WordTopicCounts part;
    for (WordId word = block.begin; word < block.end; ++word)
      add_word(part, counts.topics_of(word), counts.counts_of(word));
    return part;
  });
}

void Average::hand_out(const BlockSource& sums) {
  for (std::size_t number = 0; number < blocks_.size(); ++number) {
    const std::size_t owner = number % ranks_.size();
    const WordBlock block = word_block(number, words_);
    if (owner == ranks_.rank()) {
      blocks_[number] = ranks_.leads() ? sums(block) : receive_block(ranks_, 0);
    } else if (ranks_.leads()) {
      send_block(ranks_, owner, sums(block));
    }
  }
}

// A block is sent only when it is asked for, so that they do not pile up on rank 0.
void Average::collect(const BlockSink& visit) const {
  for (std::size_t number = 0; number < blocks_.size(); ++number) {
    const std::size_t owner = number % ranks_.size();
    if (ranks_.leads() && owner == 0) {
      visit(blocks_[number]);
    } else if (ranks_.leads()) {
      send(ranks_, owner);
      visit(receive_block(ranks_, owner));
    } else if (owner == ranks_.rank()) {
      ranks_.receive(0);
      send_block(ranks_, 0, blocks_[number]);
    }
  }
}

WordTopicCounts Average::mean(std::uint64_t samples) const {
  std::vector<std::uint64_t> entries{0};
  for (const WordTopicCounts& block : blocks_) entries.front() += block.topics.size();
  sum(ranks_, entries);
  WordTopicCounts mean;
  if (ranks_.leads()) {
    mean.topics.reserve(entries.front());
    mean.counts.reserve(entries.front());
  }
  collect([&](const WordTopicCounts& block) {
    for (WordId word = 0; word < block.words(); ++word)
      add_word(mean, block.topics_of(word), block.counts_of(word));
  });
  for (double& count : mean.counts) count /= static_cast<double>(samples);
  return mean;
}

}  // namespace polya::sampler
