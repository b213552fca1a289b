// The schedule, the table of counts and the rounds of parallel work.
#include <atomic>
#include <map>
#include <numeric>

#include "catch.hpp"
#include "polya/error.hpp"
#include "reference.hpp"
#include "sampler/chain.hpp"
#include "sampler/memory.hpp"
#include "sampler/phases.hpp"
#include "sampler/schedule.hpp"
#include "sampler/word_table.hpp"

namespace polya::sampler {

namespace {

std::vector<std::uint64_t> offsets_of(std::size_t documents, std::uint64_t length) {
  std::vector<std::uint64_t> offsets;
  for (std::size_t d = 0; d <= documents; ++d) offsets.push_back(d * length);
  return offsets;
}

std::vector<std::uint64_t> slice_sizes(std::span<const std::uint64_t> offsets) {
  const Schedule schedule(offsets, schedule_shape(offsets.back()));
  std::vector<std::uint64_t> sizes(schedule.slices());
  for (std::size_t slice = 0; slice < sizes.size(); ++slice) {
    for (std::size_t group = 0; group < schedule.groups(); ++group)
      sizes[slice] += schedule.tokens(group, slice);
  }
  return sizes;
}

}  // namespace

TEST_CASE("a tiny corpus has one token in each slice") {
  CHECK(slice_sizes(offsets_of(17, 15)) == std::vector<std::uint64_t>(255, 1));
}

TEST_CASE("slices are even and cover the corpus, also past 2^32 tokens") {
  const auto offsets =
      GENERATE(offsets_of(5000, 70), offsets_of(1, 1'000'000), offsets_of(9001, 1'000'003));
  const auto sizes = slice_sizes(offsets);
  CHECK(std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{0}) == offsets.back());
  CHECK(std::ranges::max(sizes) < offsets.back() / 60);
}

TEST_CASE("the schedule has work for many threads") {
  const auto offsets = offsets_of(150'000, 100);
  CHECK(Schedule(offsets, schedule_shape(offsets.back())).speed_up_bound(64) > 55);
}

TEST_CASE("topic totals past 2^32 weigh correctly") {
  Conditional conditional({{1, 1}, 0.5}, 10, {});
  const std::int64_t totals[] = {std::int64_t{1} << 34, 3};
  conditional.set_totals(totals);
  CHECK(conditional.inverse[0] == 0x1p-34F);
  CHECK(conditional.by_topic[1].inverse_without == 1.0F / 7);
}

TEST_CASE("a word-topic count goes on past 2^24") {
  constexpr std::uint64_t kCount = (1 << 24) + (1 << 12);
  const std::uint64_t frequencies[] = {kCount};
  WordTable table(2, frequencies, {}, table_shape(2, 1, kCount));
  std::int64_t totals[2] = {};
  const std::vector arrivals(1 << 12, Move{0, 0, 1});
  for (std::uint64_t added = 0; added < kCount; added += arrivals.size())
    table.add(arrivals, totals);
  const Move leaving[] = {{0, 1, 0}};
  table.apply(leaving, totals);
  CHECK(table.count(0, 1) == kCount - 1);
  CHECK(table.count(0, 0) == 1);
  CHECK(totals[1] == kCount - 1);
}

TEST_CASE("rows keep their counts through every change of form") {
  constexpr std::size_t kTopics = 70;
  const TableShape shape = GENERATE(TableShape{Kernel::kNarrow}, TableShape{Kernel::kWide, 0, 90},
                                    TableShape{Kernel::kSparse, 5, 90, 200});
  const std::uint64_t frequencies[] = {1, 5, 6, 9, 40, 89, 90, 200};
  WordTable table(kTopics, frequencies, {}, shape);
  std::vector<std::int64_t> totals(kTopics);
  std::vector<Move> tokens;
  for (WordId word = 0; word < std::size(frequencies); ++word)
    tokens.insert(tokens.end(), frequencies[word], {word, 0, 0});
  table.add(tokens, totals.data());
  Rng rng(1);
  for (int round = 0; round < 200; ++round) {
    const std::size_t reach = 1 + rng.below(1 + rng.below(kTopics));
    std::vector truth(table.words(), std::map<TopicId, std::uint64_t>());
    for (Move& token : tokens) {
      token.from = std::exchange(token.to, kTopics - 1 - rng.below(reach));
      ++truth[token.word][token.to];
    }
    table.apply(tokens, totals.data());
    if (rng.below(2) == 0) table.reshape(0, table.words());
    std::vector found(table.words(), std::map<TopicId, std::uint64_t>());
    for (WordId word = 0; word < table.words(); ++word) {
      table.for_each_count(word, [&](TopicId k, std::uint64_t n) { found[word][k] = n; });
      REQUIRE(table.topics_in(word) == truth[word].size());
    }
    REQUIRE(found == truth);
  }
}

TEST_CASE("repeats of a word are placed apart, and every place is used once") {
  const std::size_t length = GENERATE(1, 2, 7, 100, 381);
  std::vector<WordId> words(length);
  for (std::size_t i = 0; i < length; ++i) words[i] = i / 2;
  Arranger arranger(length);
  const auto found = arranger.places(words);
  std::vector<int> places(found.begin(), found.end());
  for (std::size_t i = 1; i < length; i += 2)
    CHECK(std::abs(places[i] - places[i - 1]) >= static_cast<int>(length / 3));
  std::ranges::sort(places);
  std::vector<int> all(length);
  std::iota(all.begin(), all.end(), 0);
  CHECK(places == all);
}

TEST_CASE("phases run every task once, and never overlap") {
  const Workers workers(GENERATE(1, 2, 7));
  std::atomic<std::size_t> done = 0;
  std::vector<std::size_t> done_at_end;
  run_phases(workers, {.count = 300,
                       .tasks = [](std::uint64_t phase) { return phase % 11 + 1; },
                       .run = [&](std::uint64_t, std::size_t task, int) { done += task + 1; },
                       .finish = [&](std::uint64_t) { done_at_end.push_back(done.exchange(0)); }});
  REQUIRE(done_at_end.size() == 300);
  for (std::size_t phase = 0; phase < 300; ++phase) {
    CHECK(done_at_end[phase] == (phase % 11 + 1) * (phase % 11 + 2) / 2);
  }
}

TEST_CASE("a failure in one task ends all phases") {
  const auto fail = [](std::uint64_t phase, std::size_t task, int) {
    if (phase == 5 && task == 1) throw InputError("failed");
  };
  const Phases phases{100, [](std::uint64_t) { return std::size_t{4}; }, fail,
                      [](std::uint64_t) {}};
  CHECK_THROWS_AS(run_phases(Workers(3), phases), InputError);
}

TEST_CASE("a job too large for memory is refused with the estimate") {
  CHECK_THROWS_WITH(require_memory(900'000'000'000'000), ContainsSubstring("900000000 MB"));
}

}  // namespace polya::sampler
