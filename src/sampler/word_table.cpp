#include "sampler/word_table.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

#include "polya/error.hpp"
#include "sampler/schedule.hpp"

namespace polya::sampler {
namespace {

constexpr std::size_t kMaxWideTopics = 192;
constexpr std::uint64_t kFewCells = 1 << 22;
constexpr std::uint64_t kMostDenseCells = 1 << 25;
constexpr std::size_t kLookAhead = 16;

WordTable::Form first_form(std::uint64_t frequency, const TableShape& shape) {
  using enum WordTable::Form;
  if (frequency >= shape.float_limit) return kExact;
  if (frequency >= shape.short_limit || shape.kernel == Kernel::kNarrow) return kFloat;
  return shape.all_dense() || frequency > shape.longest_list ? kShort : kSparse;
}

// The room that a word needs apart from the wide kernel's 16-bit rows. With the sparse kernel it
// is enough for the longest list that the word can have.
std::size_t own_vectors(WordTable::Form form, std::size_t topics, std::uint64_t frequency,
                        const TableShape& shape) {
  if (form >= WordTable::Form::kFloat) return vectors_for(topics);
  if (shape.all_dense()) return 0;
  const std::size_t list = vectors_for(std::min<std::uint64_t>(topics, frequency));
  return form == WordTable::Form::kSparse ? list : std::max(list, WordTable::short_vectors(topics));
}

std::uint64_t shared_vectors(std::size_t topics, std::size_t words, const TableShape& shape) {
  return shape.kernel == Kernel::kWide ? words * WordTable::short_vectors(topics) : 0;
}

template <typename Cell>
std::size_t count_used(std::size_t vectors, Cell cell) {
  std::array<std::uint16_t, kWidth> used{};  // By column, which compilers make vectors of.
  for (std::size_t v = 0; v < vectors; ++v) {
    for (std::size_t c = 0; c < kWidth; ++c) used[c] += cell(v * kWidth + c) != 0 ? 1 : 0;
  }
  return std::accumulate(used.begin(), used.end(), std::size_t{0});
}

void change_float(std::uint32_t& cell, float change) {
  cell = std::bit_cast<std::uint32_t>(std::bit_cast<float>(cell) + change);
}

template <typename Cell>
void prefetch_cells(const Cell* row, Move move) {
  __builtin_prefetch(row + move.from, 1);
  __builtin_prefetch(row + move.to, 1);
}

// Flattened, because a compiler may drop a call to a function that only prefetches.
template <typename Prefetch, typename Change>
[[gnu::flatten]] void for_each_move(std::span<const Move> moves, std::int64_t* totals,
                                    Prefetch prefetch, Change change) {
  for (std::size_t m = 0; m < moves.size(); ++m) {
    prefetch(moves[std::min(m + kLookAhead, moves.size() - 1)]);
    const Move move = moves[m];
    --totals[move.from];
    ++totals[move.to];
    change(move);
  }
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
  std::uint64_t vectors = shared_vectors(topics, frequencies.size(), shape);
  for (const std::uint64_t frequency : frequencies)
    vectors += own_vectors(first_form(frequency, shape), topics, frequency, shape);
  return vectors * kWidth * sizeof(float) + frequencies.size() * sizeof(Row);
}

WordTable::WordTable(std::size_t topics, std::span<const std::uint64_t> frequencies,
                     std::span<const WordPrior> word_priors, const TableShape& shape)
    : topics_(topics), shape_(shape) {
  for (const WordPrior& prior : word_priors) {
    exact_[prior.word].resize(topics);
    exact_[prior.word][prior.topic].prior = prior.weight;
  }
  std::uint64_t vectors = shared_vectors(topics, frequencies.size(), shape);
  rows_.reserve(frequencies.size());
  for (WordId word = 0; word < frequencies.size(); ++word) {
    const Form form = exact_.contains(word) ? Form::kExact : first_form(frequencies[word], shape);
    if (form == Form::kExact) exact_[word].resize(topics);
    const bool shared = form == Form::kShort && shape.all_dense();
    if (form == Form::kShort && !shared) changeable_.push_back(word);
    rows_.push_back(
        {static_cast<std::uint32_t>(shared ? word * short_vectors(topics) : vectors), 0, form});
    vectors += own_vectors(form, topics, frequencies[word], shape);
    if (vectors > std::numeric_limits<std::uint32_t>::max()) {
      throw InputError("the word-topic counts pass 128 GiB; use fewer topics or fewer words");
    }
  }
  cells_ = Pages<std::uint32_t>((vectors + 1) * kWidth);
  for (WordId word = 0; word < words(); ++word) {
    const Row row = rows_[word];
    if (shape.all_dense() || row.form >= Form::kFloat) continue;
    std::fill(cells_of(row) + (row.form == Form::kShort ? short_vectors(topics) * kWidth : 0),
              cells_of(row) + own_vectors(row.form, topics, frequencies[word], shape) * kWidth,
              padding());
  }
  for (const WordPrior& prior : word_priors) change_exact(prior.word, prior.topic, 0);
}

std::uint32_t WordTable::listed_count(Row row, TopicId topic) const {
  const std::uint32_t* list = cells_of(row);
  const std::size_t place = places_in<1>({list, row.entries}, {topic})[0];
  return place < row.entries && list[place] >> 16 == topic ? list[place] & 0xFFFF : 0;
}

std::size_t WordTable::topics_in(WordId word) const {
  const Row row = rows_[word];
  if (row.form == Form::kSparse) return row.entries;
  if (row.form == Form::kExact) {
    return std::ranges::count_if(exact_.at(word), [](ExactCell cell) { return cell.count > 0; });
  }
  if (row.form == Form::kShort) {
    return count_used(short_vectors(topics_) * 2,
                      [cells = shorts_of(row)](std::size_t k) { return cells[k]; });
  }
  return count_used(vectors_for(topics_),
                    [cells = cells_of(row)](std::size_t k) { return cells[k]; });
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

inline void WordTable::prefetch_row(Move move) const {
  const Row row = rows_[move.word];
  const bool listed = row.form == Form::kSparse;
  const std::size_t halves = row.form == Form::kShort ? 1 : 2;  // Of a cell.
  __builtin_prefetch(shorts_of(row) + halves * (listed ? 0 : move.from), 1);
  __builtin_prefetch(shorts_of(row) + halves * (listed ? row.entries : move.to), 1);
}

inline void WordTable::add_dense(WordId word, TopicId topic, int change) {
  if (const Row row = rows_[word]; row.form == Form::kShort) {
    shorts_of(row)[topic] += change;
  } else if (row.form == Form::kFloat) {
    change_float(cells_of(row)[topic], static_cast<float>(change));
  } else {
    change_exact(word, topic, change);
  }
}

inline void WordTable::move_dense(Move move) {
  add_dense(move.word, move.from, -1);
  add_dense(move.word, move.to, 1);
}

inline void WordTable::move_in_list(Move move) {
  Row& row = rows_[move.word];
  std::uint32_t* list = cells_of(row);
  auto [left, entered] = places_in<2>({list, row.entries}, {move.from, move.to});
  if ((--list[left] & 0xFFFF) == 0) {
    list_erase(row, left);
    entered -= left < entered ? 1 : 0;
  }
  list_add(row, entered, move.to);
}

[[gnu::flatten]] void WordTable::add(std::span<const Move> arrivals, std::int64_t* totals) {
  for (std::size_t a = 0; a < arrivals.size(); ++a) {
    prefetch_row(arrivals[std::min(a + kLookAhead, arrivals.size() - 1)]);
    const Move arrival = arrivals[a];
    ++totals[arrival.to];
    if (Row& row = rows_[arrival.word]; row.form == Form::kSparse) {
      list_add(row, places_in<1>({cells_of(row), row.entries}, {arrival.to})[0], arrival.to);
    } else {
      add_dense(arrival.word, arrival.to, 1);
    }
  }
}

void WordTable::apply(std::span<const Move> moves, std::int64_t* totals) {
  std::uint32_t* const cells = cells_.data();
  ShortCell* const shorts = shorts_of({});
  if (shape_.kernel == Kernel::kNarrow && exact_.empty()) {
    const std::size_t stride = vectors_for(topics_) * kWidth;
    const auto prefetch = [=](Move move) { prefetch_cells(cells + move.word * stride, move); };
    for_each_move(moves, totals, prefetch, [=](Move move) {
      change_float(cells[move.word * stride + move.from], -1);
      change_float(cells[move.word * stride + move.to], 1);
    });
  } else if (shape_.kernel == Kernel::kWide) {
    const std::size_t stride = short_vectors(topics_) * 2 * kWidth;
    const auto prefetch = [=](Move move) { prefetch_cells(shorts + move.word * stride, move); };
    for_each_move(moves, totals, prefetch, [=, this](Move move) {
      ShortCell* row = shorts + move.word * stride;
      if (row[move.from] == 0) [[unlikely]]
        return move_dense(move);
      --row[move.from];
      ++row[move.to];
    });
  } else {
    const auto prefetch = [this](Move move) { prefetch_row(move); };
    for_each_move(moves, totals, prefetch, [this](Move move) {
      rows_[move.word].form == Form::kSparse ? move_in_list(move) : move_dense(move);
    });
  }
}

void WordTable::reshape(WordId begin, WordId end) {
  std::vector<std::uint32_t> list;
  for (auto word = std::ranges::lower_bound(changeable_, begin);
       word != changeable_.end() && *word < end; ++word) {
    Row& row = rows_[*word];
    std::uint32_t* cells = cells_of(row);
    const std::size_t used = topics_in(*word);
    const Form form = used > shape_.longest_list ? Form::kShort : Form::kSparse;
    if (form == row.form) continue;

    list.clear();
    for_each_count(*word, [&](TopicId topic, std::uint64_t count) {
      list.push_back(std::uint32_t{topic} << 16 | static_cast<std::uint32_t>(count));
    });
    row.form = form;
    row.entries = form == Form::kSparse ? static_cast<std::uint16_t>(used) : 0;
    // Past the room of a 16-bit row, the cells have always been padding.
    const std::size_t room = std::max(short_vectors(topics_), vectors_for(list.size())) * kWidth;
    std::fill_n(cells, room, padding());
    if (form == Form::kSparse) {
      std::ranges::copy(list, cells);
    } else {
      std::fill_n(cells, short_vectors(topics_) * kWidth, 0);
      for (const std::uint32_t entry : list) shorts_of(row)[entry >> 16] = entry & 0xFFFF;
    }
  }
}

}  // namespace polya::sampler
