#include "corpus/holdout.hpp"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <iterator>

#include "corpus/scanner.hpp"
#include "polya/error.hpp"

namespace polya {
namespace {

struct Groups {
  std::vector<std::size_t> of_row;
  std::vector<std::size_t> sizes;  // The rows with words in each. Groups are in order of first row.
};

Groups group_rows(const StagedRows& rows, const DocumentTable& table) {
  boost::disjoint_sets_with_storage<> sets(rows.size());
  tsl::robin_map<std::uint64_t, std::size_t> first_with_id;
  tsl::robin_map<std::uint64_t, std::size_t> first_with_words;
  std::vector<bool> has_words(rows.size());
  std::vector<TermId> words;
  rows.for_each([&](std::size_t row, std::span<const TermId> terms) {
    const std::string id = table.id(row);
    const std::uint64_t id_hash = hash_bytes(std::as_bytes(std::span(id)));
    sets.union_set(row, first_with_id.emplace(id_hash, row).first->second);
    words.clear();
    std::ranges::copy_if(terms, std::back_inserter(words),
                         [](TermId t) { return t >= kFirstWord; });
    has_words[row] = !words.empty();
    if (words.empty()) return;
    const std::uint64_t words_hash = hash_bytes(std::as_bytes(std::span(words)));
    sets.union_set(row, first_with_words.emplace(words_hash, row).first->second);
  });
  Groups groups;
  std::vector<std::size_t> group_of_set(rows.size(), rows.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    std::size_t& group = group_of_set[sets.find_set(row)];
    if (group == rows.size()) {
      group = groups.sizes.size();
      groups.sizes.push_back(0);
    }
    groups.of_row.push_back(group);
    groups.sizes[group] += has_words[row] ? 1 : 0;
  }
  return groups;
}

}  // namespace

std::vector<std::size_t> choose_held_out(const StagedRows& rows, const DocumentTable& table,
                                         double share, std::uint64_t seed) {
  const Groups groups = group_rows(rows, table);
  std::vector<std::size_t> order;
  std::size_t total = 0;
  for (std::size_t group = 0; group < groups.sizes.size(); ++group) {
    if (groups.sizes[group] > 0) order.push_back(group);
    total += groups.sizes[group];
  }
  if (order.size() < 2) {
    throw InputError(
        "holding out needs two documents that differ in both id and words; add documents, or check "
        "--id-column");
  }
  Rng(seed).shuffle(std::span(order));

  // A group is taken if that comes closer to the target and leaves something to train on.
  const double target = share * static_cast<double>(total);
  std::vector<bool> chosen(groups.sizes.size());
  std::size_t taken = 0;
  for (const std::size_t group : order) {
    const std::size_t size = groups.sizes[group];
    chosen[group] = static_cast<double>(2 * taken + size) <= 2 * target && taken + size < total;
    if (chosen[group]) taken += size;
  }
  if (taken == 0) {
    chosen[*std::ranges::min_element(order, {}, [&](auto group) { return groups.sizes[group]; })] =
        true;
  }
  std::vector<std::size_t> held_out;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (chosen[groups.of_row[row]]) held_out.push_back(row);
  }
  return held_out;
}

}  // namespace polya
