#include "corpus/census.hpp"

#include <map>
#include <utility>

namespace polya {

Census::Census(const StagedRows& rows, const Lexicon& lexicon, const Workers& workers)
    : words(lexicon.keys().size()) {
  struct alignas(64) Tally {
    FateCounts fates{};
  };
  std::vector<Tally> tallies(workers.size());
  const auto find_keys = [&](std::size_t, std::span<const TermId> terms, std::vector<KeyId>& keys,
                             int worker) { lexicon.apply(terms, keys, tallies[worker].fates); };
  rows.for_each_converted(workers, find_keys, [&](std::size_t row, std::span<const KeyId> keys) {
    (rows.is_held_out(row) ? held_out_tokens : tokens) += keys.size();
    if (rows.is_held_out(row) || keys.empty()) return;
    const std::uint32_t document = ++documents;
    for (const KeyId key : keys) {
      Word& word = words[key];
      ++word.count;
      word.documents += std::exchange(word.last_document, document) != document ? 1 : 0;
    }
  });
  for (const Tally& tally : tallies) {
    for (std::size_t fate = 0; fate < fates.size(); ++fate) fates[fate] += tally.fates[fate];
  }
}

std::vector<std::string> commonest_spellings(const StagedRows& rows, const Lexicon& lexicon) {
  std::vector<std::uint64_t> term_counts;
  std::map<std::pair<KeyId, std::string>, std::uint64_t> counts;
  rows.for_each_training([&](std::size_t, std::span<const TermId> terms) {
    lexicon.for_each(terms, [&](KeyId key, Fate fate, std::size_t first, std::size_t count) {
      if (fate != Fate::kKept) return;
      if (count > 1) {
        ++counts[{key, lexicon.spell(terms.subspan(first, count))}];
        return;
      }
      if (terms[first] >= term_counts.size()) term_counts.resize(terms[first] + 1);
      ++term_counts[terms[first]];
    });
  });
  for (TermId term = 0; term < term_counts.size(); ++term) {
    if (term_counts[term] == 0) continue;
    counts[{lexicon[term].key, std::string(lexicon.spelling(term))}] += term_counts[term];
  }
  std::vector<std::string> spellings(lexicon.keys().size());
  std::vector<std::uint64_t> best(spellings.size());
  for (const auto& [spelled, count] : counts) {
    const auto& [key, spelling] = spelled;
    if (count <= best[key]) continue;
    best[key] = count;
    spellings[key] = spelling;
  }
  return spellings;
}

}  // namespace polya
