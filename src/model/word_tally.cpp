#include "model/word_tally.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace polya {

// A radix sort: on a few hundred words, std::sort would take as long as inference itself.
void sort_words(std::vector<WordId>& words, std::size_t vocabulary) {
  if (words.size() < 32) {
    std::ranges::sort(words);
    return;
  }
  thread_local std::vector<WordId> spare;
  spare.resize(words.size());
  for (unsigned shift = 0; (vocabulary - 1) >> shift != 0; shift += 8) {
    std::array<std::size_t, 256> next{};
    for (const WordId word : words) ++next[(word >> shift) % 256];
    std::exclusive_scan(next.begin(), next.end(), next.begin(), std::size_t{0});
    for (const WordId word : words) spare[next[(word >> shift) % 256]++] = word;
    words.swap(spare);
  }
}

std::span<const WordTally> tally(std::span<const WordId> document, std::size_t vocabulary) {
  thread_local std::vector<WordId> sorted;
  thread_local std::vector<WordTally> tallies;
  sorted.assign(document.begin(), document.end());
  sort_words(sorted, vocabulary);
  tallies.clear();
  for (std::size_t begin = 0, end = 0; begin < sorted.size(); begin = end) {
    while (end < sorted.size() && sorted[end] == sorted[begin]) ++end;
    tallies.push_back({sorted[begin], static_cast<float>(end - begin)});
  }
  return tallies;
}

}  // namespace polya
