#include "corpus/collocations.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "corpus/unicode.hpp"

namespace polya {
namespace {

constexpr std::uint64_t kMinCount = 5;

/// The count of some keys in a row, and the terms that first spelled them.
template <std::size_t kLength>
struct Sighting {
  std::uint64_t count = 0;
  std::array<TermId, kLength> terms{};

  void add(std::span<const TermId> spelled) {
    if (count++ == 0) std::ranges::copy(spelled, terms.begin());
  }
};

class Finder {
 public:
  Finder(const StagedRows& rows, const Lexicon& lexicon)
      : rows_(rows), lexicon_(lexicon), counts_(lexicon.keys().size()) {}

  std::vector<std::string> find() {
    for_each_run(1, [&](std::span<const TermId> word) { ++counts_[key(word[0])]; });
    for_each_run(2, [&](std::span<const TermId> two) {
      if (std::min(counts_[key(two[0])], counts_[key(two[1])]) >= kMinCount)
        pairs_[pair(two)].add(two);
    });
    keep_associated_pairs();
    std::vector<std::string> phrases = find_triples();
    for (const auto& [keys, sighting] : pairs_) phrases.push_back(spell(sighting.terms));
    return phrases;
  }

 private:
  KeyId key(TermId term) const { return lexicon_[term].key; }
  std::uint64_t pair(std::span<const TermId> two) const { return pack(key(two[0]), key(two[1])); }

  /// ICU leaves a Chinese name that it does not know as single characters, which may join again.
  bool can_join(TermId term) const {
    const Fate fate = lexicon_[term].fate;
    return fate == Fate::kKept || (fate == Fate::kShort && is_unspaced(lexicon_.spelling(term)));
  }

  /// Visits each `length` terms in a row that could all be in a phrase.
  template <typename Visit>
  void for_each_run(std::size_t length, Visit visit) {
    words_ = 0;
    rows_.for_each_training([&](std::size_t, std::span<const TermId> terms) {
      for (std::size_t at = 0, run = 0; at < terms.size(); ++at) {
        words_ += terms[at] >= kFirstWord ? 1 : 0;
        run = can_join(terms[at]) ? run + 1 : 0;
        if (run >= length) visit(terms.subspan(at + 1 - length, length));
      }
    });
  }

  // Bouma (2009): NPMI = ln(p_ab / (p_a p_b)) / -ln p_ab. It is at least 1/2 exactly where
  // p_ab^3 >= (p_a p_b)^2, which needs no logarithm and so is the same on every platform.
  void keep_associated_pairs() {
    const auto share = [&](std::uint64_t n) {
      return static_cast<double>(n) / static_cast<double>(words_);
    };
    decltype(pairs_) kept;
    for (const auto& [keys, sighting] : pairs_) {
      const KeyId a = key(sighting.terms[0]);
      const KeyId b = key(sighting.terms[1]);
      const double together = share(sighting.count);
      const double by_chance = share(counts_[a]) * share(counts_[b]);
      if (a != b && sighting.count >= kMinCount &&
          together * together * together >= by_chance * by_chance) {
        kept.emplace(keys, sighting);
      }
    }
    pairs_ = std::move(kept);
  }

  /// Two pairs that overlap make a phrase of three if that is how the rarer mostly occurs.
  std::vector<std::string> find_triples() {
    std::map<std::pair<std::uint64_t, std::uint64_t>, Sighting<3>> triples;
    for_each_run(3, [&](std::span<const TermId> three) {
      const std::pair halves{pair(three), pair(three.subspan(1))};
      if (pairs_.contains(halves.first) && pairs_.contains(halves.second))
        triples[halves].add(three);
    });
    std::vector<std::string> phrases;
    for (const auto& [halves, sighting] : triples) {
      const auto rarer = std::min(pairs_.at(halves.first).count, pairs_.at(halves.second).count);
      if (sighting.count >= kMinCount && 2 * sighting.count > rarer) {
        phrases.push_back(spell(sighting.terms));
      }
    }
    return phrases;
  }

  std::string spell(std::span<const TermId> terms) const {
    std::string phrase;
    for (const TermId term : terms)
      phrase.append(phrase.empty() ? "" : " ").append(lexicon_.spelling(term));
    return phrase;
  }

  const StagedRows& rows_;
  const Lexicon& lexicon_;
  std::uint64_t words_ = 0;
  std::vector<std::uint64_t> counts_;
  tsl::robin_map<std::uint64_t, Sighting<2>, PairHash> pairs_;
};

}  // namespace

std::vector<std::string> find_phrases(const StagedRows& rows, const Lexicon& lexicon) {
  return Finder(rows, lexicon).find();
}

}  // namespace polya
