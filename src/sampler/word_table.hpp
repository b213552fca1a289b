// The word-topic counts of a chain, laid out for the kernel.
#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "polya/ids.hpp"
#include "polya/priors.hpp"
#include "sampler/pages.hpp"

namespace polya::sampler {

/// Rows are padded to whole vectors of this many cells, on every processor.
inline constexpr std::size_t kWidth = 8;

constexpr std::size_t vectors_for(std::size_t cells) { return (cells + kWidth - 1) / kWidth; }

/// A cell of a row of 16 bits, whose memory serves for other forms of row too.
using ShortCell [[gnu::may_alias]] = std::uint16_t;

/// A token's change of topic.
struct Move {
  WordId word;
  TopicId from;
  TopicId to;
};

/// The first two read dense rows only, which they find without a look-up.
enum class Kernel : std::uint8_t { kNarrow, kWide, kSparse };

inline constexpr std::size_t kMaxNarrowTopics = 32;

struct TableShape {
  Kernel kernel = Kernel::kWide;
  bool all_dense() const { return kernel != Kernel::kSparse; }
  /// For the sparse kernel, a word in more topics than this has a dense row.
  std::size_t longest_list = 0;
  /// A word with this many tokens has a row of floats.
  std::uint64_t short_limit = std::uint64_t{1} << 16;
  /// A float counts no further; a word with this many tokens keeps its counts in integers too.
  std::uint64_t float_limit = std::uint64_t{1} << 24;
};

TableShape table_shape(std::size_t topics, std::size_t vocabulary, std::uint64_t tokens);

/// A dense row has a cell for each topic: 16 bits if the word is rare enough, which halves the wait
/// for memory, or else a float. A sparse row lists `topic << 16 | count` for the topics
/// that the word has, rising, padded with a count of 0 in the topic past the last. Which form a
/// row has follows from its counts when a sweep starts, never from their history.
class WordTable {
 public:
  /// Exact is float, backed by integers.
  enum class Form : std::uint16_t { kSparse, kShort, kFloat, kExact };

  struct Row {
    std::uint32_t first_vector;
    std::uint16_t entries;  ///< Of a sparse row.
    Form form;
  };

  /// Room for words with these frequencies. Every count starts at 0.
  WordTable(std::size_t topics, std::span<const std::uint64_t> frequencies,
            std::span<const WordPrior> word_priors, const TableShape& shape);

  /// The memory that such a table takes.
  static std::uint64_t bytes(std::size_t topics, std::span<const std::uint64_t> frequencies,
                             const TableShape& shape);

  std::size_t words() const { return rows_.size(); }
  std::size_t topics() const { return topics_; }
  bool all_dense() const { return shape_.all_dense(); }
  Kernel kernel() const { return shape_.kernel; }
  const Row* rows() const { return rows_.data(); }
  const float* floats() const { return reinterpret_cast<const float*>(cells_.data()); }

  /// The wide kernel finds a word's 16-bit row at this many vectors times its number. That row is
  /// all 0 if the word has floats instead.
  static std::size_t short_vectors(std::size_t topics) { return (vectors_for(topics) + 1) / 2; }

  /// The count as the kernel sees it: rounded, and with the word's own prior.
  float cell(WordId word, TopicId topic) const {
    const Row row = rows_[word];
    if (row.form == Form::kSparse) return static_cast<float>(listed_count(row, topic));
    if (row.form == Form::kShort) return shorts_of(row)[topic];
    return std::bit_cast<float>(cells_of(row)[topic]);
  }
  std::uint64_t count(WordId word, TopicId topic) const {
    if (rows_[word].form == Form::kExact) return exact_.at(word)[topic].count;
    return static_cast<std::int32_t>(cell(word, topic));
  }

  /// How many of the word's counts are not zero.
  std::size_t topics_in(WordId word) const;

  // Threads may change different words at once. Each keeps its own changes to the topics' totals.

  /// Counts one more token in the topic that each move leads to.
  void add(std::span<const Move> arrivals, std::int64_t* totals);
  void apply(std::span<const Move> moves, std::int64_t* totals);
  /// Gives each of these words the form that suits its counts.
  void reshape(WordId begin, WordId end);

  /// Calls `visit(topic, count)` for the word's non-zero counts, by rising topic.
  template <typename Visit>
  void for_each_count(WordId word, Visit visit) const {
    const Row row = rows_[word];
    const std::uint32_t* cells = cells_of(row);
    if (row.form == Form::kSparse) {
      for (const std::uint32_t entry : std::span(cells, row.entries)) {
        visit(static_cast<TopicId>(entry >> 16), std::uint64_t{entry & 0xFFFF});
      }
      return;
    }
    if (row.form == Form::kShort) {
      const ShortCell* shorts = shorts_of(row);
      for_each_used([=](std::size_t k) { return shorts[k] != 0; },
                    [&](TopicId topic) { visit(topic, std::uint64_t{shorts[topic]}); });
      return;
    }
    for_each_used([=](std::size_t k) { return cells[k] != 0; },
                  [&](TopicId topic) {
                    if (const std::uint64_t exact = count(word, topic)) visit(topic, exact);
                  });
  }

 private:
  // A branch for each cell would be mispredicted, so the non-zero ones are collected first.
  template <typename IsUsed, typename Visit>
  void for_each_used(IsUsed is_used, Visit visit) const {
    constexpr std::size_t kBatch = 128;
    TopicId used[kBatch];
    for (std::size_t first = 0; first < topics_; first += kBatch) {
      std::size_t found = 0;
      for (std::size_t topic = first; topic < std::min(topics_, first + kBatch); ++topic) {
        used[found] = static_cast<TopicId>(topic);
        found += is_used(topic) ? 1 : 0;
      }
      for (const TopicId topic : std::span(used, found)) visit(topic);
    }
  }

  /// The float of such a cell is the count plus the word's own prior, rounded.
  struct ExactCell {
    std::uint64_t count = 0;
    double prior = 0;
  };

  std::uint32_t* cells_of(Row row) { return cells_.data() + row.first_vector * kWidth; }
  const std::uint32_t* cells_of(Row row) const { return cells_.data() + row.first_vector * kWidth; }
  ShortCell* shorts_of(Row row) { return reinterpret_cast<ShortCell*>(cells_of(row)); }
  const ShortCell* shorts_of(Row row) const {
    return reinterpret_cast<const ShortCell*>(cells_of(row));
  }
  std::uint32_t padding() const { return static_cast<std::uint32_t>(topics_) << 16; }

  std::uint32_t listed_count(Row row, TopicId topic) const;
  void prefetch_row(Move move) const;
  void change_exact(WordId word, TopicId topic, int change);
  void add_dense(WordId word, TopicId topic, int change);
  void move_dense(Move move);
  void move_in_list(Move move);
  void list_add(Row& row, std::size_t place, TopicId topic);
  void list_erase(Row& row, std::size_t place);

  std::size_t topics_;
  TableShape shape_;
  std::vector<Row> rows_;
  std::vector<WordId> changeable_;  // The words that have room for both forms.
  Pages<std::uint32_t> cells_;
  std::map<WordId, std::vector<ExactCell>> exact_;
};

}  // namespace polya::sampler
