#include "corpus/read/entry_sorter.hpp"

#include <algorithm>
#include <tuple>

#include "catch.hpp"
#include "polya/random.hpp"

namespace polya {

TEST_CASE("entries come back by row, however many runs they were put aside in") {
  const std::size_t run_length = GENERATE(1, 4096, 1'000'000);
  const std::uint32_t entries = GENERATE(0, 8192, 10'000);
  EntrySorter sorter(run_length);
  Rng rng(entries);
  std::vector<std::tuple<std::uint32_t, WordId>> given;
  for (WordId word = 0; word < entries; ++word) {
    given.emplace_back(rng.below(300), word);
    sorter.add({std::get<0>(given.back()), word, 1});
  }
  decltype(given) found;
  while (const auto entry = sorter.next()) found.emplace_back(entry->row, entry->word);
  CHECK(std::ranges::is_sorted(found, {}, [](const auto& entry) { return std::get<0>(entry); }));
  std::ranges::sort(given);
  std::ranges::sort(found);
  CHECK((found == given));
}

}  // namespace polya
