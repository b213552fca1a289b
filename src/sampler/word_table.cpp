#include "sampler/word_table.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

#include "polya/error.hpp"
#include "sampler/schedule.hpp"

namespace polya::sampler {
namespace {

constexpr std::uint64_t kMaxListedCount = 0xFFFF;
constexpr std::size_t kMaxWideTopics = 192;
constexpr std::uint64_t kFewCells = 1 << 22;
constexpr std::uint64_t kMostDenseCells = 1 << 25;
constexpr std::size_t kLookAhead = 8;

std::size_t row_vectors(std::size_t topics, std::uint64_t frequency, const TableShape& shape) {
  const bool may_be_dense = shape.all_dense() || frequency > shape.longest_list;
  return vectors_for(may_be_dense ? topics : std::min<std::uint64_t>(topics, frequency));
}

void change_float(std::uint32_t& cell, float change) {
  cell = std::bit_cast<std::uint32_t>(std::bit_cast<float>(cell) + change);
}

// For each topic, the first place in a list that has it or a later one. The searches share one
// loop, whose only branch is its end.
template <std::size_t N>
std::array<std::size_t, N> places_in(std::span<const std::uint32_t> list,
                                     std::array<TopicId, N> topics) {
  std::array<std::size_t, N> places{};
  for (std::size_t left = list.size() + 1; left > 1; left -= left / 2) {
#pragma GCC unroll 2
    for (std::size_t i = 0; i < N; ++i) {
      const std::size_t later = places[i] + left / 2;
      places[i] = list[later - 1] < std::uint32_t{topics[i]} << 16 ? later : places[i];
    }
  }
  return places;
}

}  // namespace

TableShape table_shape(std::size_t topics, std::size_t vocabulary, std::uint64_t tokens) {
  // Dense rows for a vocabulary of mostly rare words would be mostly waste, and every process of a
  // cluster has the whole table.
  const std::uint64_t cells = vocabulary * topics;
  if (topics <= kMaxNarrowTopics && cells <= kMostDenseCells) return {.kernel = Kernel::kNarrow};
  if (topics <= kMaxWideTopics && cells <= std::clamp(2 * tokens, kFewCells, kMostDenseCells))
    return {.kernel = Kernel::kWide};
  // A tiny corpus gets lists alone, so that nothing in its chain depends on an earlier state.
  return {.kernel = Kernel::kSparse, .longest_list = tokens < kExactTokens ? topics : topics / 6};
}

std::uint64_t WordTable::bytes(std::size_t topics, std::span<const std::uint64_t> frequencies,
                               const TableShape& shape) {
  std::uint64_t vectors = 0;
  for (const std::uint64_t frequency : frequencies)
    vectors += row_vectors(topics, frequency, shape);
  return vectors * kWidth * sizeof(float) + frequencies.size() * sizeof(Row);
}

WordTable::WordTable(std::size_t topics, std::span<const std::uint64_t> frequencies,
                     std::span<const WordPrior> word_priors, const TableShape& shape)
    : topics_(topics), shape_(shape) {
  for (const WordPrior& prior : word_priors) {
    exact_[prior.word].resize(topics);
    exact_[prior.word][prior.topic].prior = prior.weight;
  }
  std::uint64_t vectors = 0;
  rows_.reserve(frequencies.size());
  for (WordId word = 0; word < frequencies.size(); ++word) {
    const std::uint64_t frequency = frequencies[word];
    if (frequency >= shape.float_limit) exact_[word].resize(topics);
    const bool dense = shape.all_dense() || frequency > kMaxListedCount;
    Form form = exact_.contains(word) ? Form::kExact : dense ? Form::kDense : Form::kSparse;
    if (form == Form::kSparse && frequency > shape.longest_list) {
      changeable_.push_back(word);
      form = Form::kDense;
    }
    rows_.push_back({static_cast<std::uint32_t>(vectors), 0, form});
    vectors += form == Form::kSparse ? row_vectors(topics, frequency, shape) : vectors_for(topics);
    if (vectors > std::numeric_limits<std::uint32_t>::max()) {
      throw InputError("the word-topic counts pass 128 GiB; use fewer topics or fewer words");
    }
  }
  cells_ = Pages<std::uint32_t>((vectors + 1) * kWidth);
  for (WordId word = 0; word < words(); ++word) {
    if (rows_[word].form != Form::kSparse) continue;
    std::fill_n(cells_of(rows_[word]), row_vectors(topics, frequencies[word], shape) * kWidth,
                padding());
  }
  for (const WordPrior& prior : word_priors) change_exact(prior.word, prior.topic, 0);
}

std::uint32_t WordTable::listed_count(Row row, TopicId topic) const {
  const std::uint32_t* list = cells_of(row);
  const std::size_t place = places_in<1>({list, row.entries}, {topic})[0];
  return place < row.entries && list[place] >> 16 == topic ? list[place] & 0xFFFF : 0;
}

std::uint64_t WordTable::count(WordId word, TopicId topic) const {
  if (rows_[word].form == Form::kExact) return exact_.at(word)[topic].count;
  return static_cast<std::uint64_t>(cell(word, topic));
}

std::size_t WordTable::topics_in(WordId word) const {
  const Row row = rows_[word];
  if (row.form == Form::kSparse) return row.entries;
  if (row.form == Form::kExact) {
    return std::ranges::count_if(exact_.at(word), [](ExactCell cell) { return cell.count > 0; });
  }
  std::array<std::uint32_t, kWidth> used{};  // By column, which compilers make vectors of.
  for (std::size_t v = 0; v < vectors_for(topics_); ++v) {
    const std::uint32_t* cells = cells_of(row) + v * kWidth;
    for (std::size_t c = 0; c < kWidth; ++c) used[c] += cells[c] != 0 ? 1 : 0;
  }
  return std::accumulate(used.begin(), used.end(), std::size_t{0});
}

void WordTable::change_exact(WordId word, TopicId topic, int change) {
  ExactCell& cell = exact_.at(word)[topic];
  cell.count += change;
  const auto rounded = static_cast<float>(static_cast<double>(cell.count) + cell.prior);
  cells_of(rows_[word])[topic] = std::bit_cast<std::uint32_t>(rounded);
}

void WordTable::list_add(Row& row, std::size_t place, TopicId topic) {
  std::uint32_t* list = cells_of(row);
  if (place == row.entries || list[place] >> 16 != topic) {
    std::copy_backward(list + place, list + row.entries, list + row.entries + 1);
    list[place] = std::uint32_t{topic} << 16;
    ++row.entries;
  }
  ++list[place];
}

void WordTable::list_erase(Row& row, std::size_t place) {
  std::uint32_t* list = cells_of(row);
  std::copy(list + place + 1, list + row.entries, list + place);
  list[--row.entries] = padding();
}

void WordTable::add(std::span<const Move> arrivals, std::int64_t* totals) {
  for (const Move& arrival : arrivals) {
    ++totals[arrival.to];
    Row& row = rows_[arrival.word];
    std::uint32_t* cells = cells_of(row);
    if (row.form == Form::kDense) {
      change_float(cells[arrival.to], 1);
    } else if (row.form == Form::kExact) {
      change_exact(arrival.word, arrival.to, 1);
    } else {
      list_add(row, places_in<1>({cells, row.entries}, {arrival.to})[0], arrival.to);
    }
  }
}

void WordTable::apply(std::span<const Move> moves, std::int64_t* totals) {
  if (shape_.all_dense() && exact_.empty()) {
    const std::size_t stride = vectors_for(topics_) * kWidth;
    std::uint32_t* cells = cells_.data();
    for (const auto [word, from, to] : moves) {
      change_float(cells[word * stride + from], -1);
      change_float(cells[word * stride + to], 1);
      --totals[from];
      ++totals[to];
    }
    return;
  }
  for (std::size_t i = 0; i < moves.size(); ++i) {
    const Move ahead = moves[std::min(i + kLookAhead, moves.size() - 1)];
    const Row row_ahead = rows_[ahead.word];
    const bool listed = row_ahead.form == Form::kSparse;
    __builtin_prefetch(cells_of(row_ahead) + (listed ? 0 : ahead.from), 1);
    __builtin_prefetch(cells_of(row_ahead) + (listed ? row_ahead.entries : ahead.to), 1);

    const auto [word, from, to] = moves[i];
    --totals[from];
    ++totals[to];
    Row& row = rows_[word];
    std::uint32_t* cells = cells_of(row);
    if (row.form == Form::kDense) {
      change_float(cells[from], -1);
      change_float(cells[to], 1);
    } else if (row.form == Form::kExact) {
      change_exact(word, from, -1);
      change_exact(word, to, 1);
    } else {
      auto [left, entered] = places_in<2>({cells, row.entries}, {from, to});
      if ((--cells[left] & 0xFFFF) == 0) {
        list_erase(row, left);
        entered -= left < entered ? 1 : 0;
      }
      list_add(row, entered, to);
    }
  }
}

void WordTable::reshape(WordId begin, WordId end) {
  const std::size_t stride = vectors_for(topics_) * kWidth;
  std::vector<std::uint32_t> list;
  for (auto word = std::ranges::lower_bound(changeable_, begin);
       word != changeable_.end() && *word < end; ++word) {
    Row& row = rows_[*word];
    std::uint32_t* cells = cells_of(row);
    const std::size_t used = topics_in(*word);
    const Form form = used > shape_.longest_list ? Form::kDense : Form::kSparse;
    if (form == row.form) continue;

    list.clear();
    for_each_count(*word, [&](TopicId topic, std::uint64_t count) {
      list.push_back(std::uint32_t{topic} << 16 | static_cast<std::uint32_t>(count));
    });
    row.form = form;
    row.entries = form == Form::kSparse ? static_cast<std::uint16_t>(used) : 0;
    if (form == Form::kSparse) {
      std::fill(std::ranges::copy(list, cells).out, cells + stride, padding());
    } else {
      std::fill_n(cells, stride, 0);
      for (const std::uint32_t entry : list) {
        change_float(cells[entry >> 16], static_cast<float>(entry & 0xFFFF));
      }
    }
  }
}

}  // namespace polya::sampler
