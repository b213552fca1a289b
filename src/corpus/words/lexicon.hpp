// What becomes of each term under the text settings: dropped, stemmed, or joined in a phrase.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "corpus/words/stop_words.hpp"
#include "corpus/words/terms.hpp"
#include "polya/ids.hpp"
#include "polya/text_settings.hpp"

struct sb_stemmer;

namespace polya {

/// Numbers the words that terms become. Spellings with one stem have one key.
using KeyId = std::uint32_t;

/// In a table from keys to a vocabulary, a key that it lacks.
inline constexpr WordId kNoWord = ~WordId{0};

/// The first four are those of the terms below kFirstWord.
enum class Fate : std::uint8_t {
  kPunctuation,
  kNumber,
  kAddress,
  kNoise,
  kStopWord,
  kShort,
  kKept
};

using FateCounts = std::array<std::uint64_t, static_cast<std::size_t>(Fate::kKept) + 1>;

bool has_stemmer(const std::string& language);

/// The words of a phrase as one: joined by underscores, or by nothing in an unspaced script.
std::string join_phrase(std::span<const std::string_view> words);

class Lexicon {
 public:
  struct Entry {
    KeyId key = 0;
    Fate fate = Fate::kKept;
    Fate unlisted = Fate::kKept;  ///< Its fate in a document to which its stop lists are foreign.
    bool opens_phrase = false;
  };

  /// `settings` and `terms` must outlive it. `with_phrases` is for running text. Without it no
  /// phrase is joined and, as a document's language cannot be told, only the stop words that hold
  /// everywhere are dropped.
  Lexicon(const TextSettings& settings, const StringTable& terms, bool with_phrases);

  /// Settles the fate of the terms that have been added since the last call.
  void catch_up();

  const Entry& operator[](TermId term) const { return entries_[term]; }

  /// A term without what its language attaches by an apostrophe: "l'état", "nation's".
  std::string_view spelling(TermId term) const;

  /// The words that `terms` spell, as one.
  std::string spell(std::span<const TermId> terms) const;

  /// The key of a word as a vocabulary spells it.
  KeyId key_of(std::string_view word);

  /// Each key's stem, which without stemming is its one spelling.
  const StringTable& keys() const { return keys_; }

  /// Calls `visit(key, fate, first, count)` for each phrase of `count` terms, and each other term.
  template <typename Visit>
  void for_each(std::span<const TermId> terms, Visit visit) const {
    const StopWords::Lists foreign = foreign_lists(terms);
    for (std::size_t at = 0; at < terms.size();) {
      const Entry entry = entries_[terms[at]];
      const Phrase phrase = entry.opens_phrase ? longest_phrase(terms.subspan(at)) : Phrase{};
      if (phrase.length > 0) {
        visit(phrase.key, Fate::kKept, at, phrase.length);
        at += phrase.length;
      } else {
        const bool spared = foreign != 0 && (lists_[terms[at]] & ~foreign) == 0;
        visit(entry.key, spared ? entry.unlisted : entry.fate, at++, std::size_t{1});
      }
    }
  }

  /// Replaces `keys` with those of the words that are kept, and adds each fate to `fates`.
  void apply(std::span<const TermId> terms, std::vector<KeyId>& keys, FateCounts& fates) const;

 private:
  struct Phrase {
    KeyId key = 0;
    std::size_t length = 0;
  };

  /// The phrases are a tree over keys. Node 0 is its root.
  struct Node {
    KeyId key = 0;
    bool ends_phrase = false;
  };

  bool is_kept_whole(std::string_view word) const;
  std::string_view without_clitics(std::string_view word) const;
  Fate unlisted_fate(std::string_view spelled) const;
  StopWords::Lists foreign_lists(std::span<const TermId> terms) const;
  void add_phrase(std::string_view phrase);
  Phrase longest_phrase(std::span<const TermId> terms) const;

  const TextSettings& settings_;
  const StringTable& terms_;
  bool with_phrases_;
  StopWords stop_words_;
  std::unique_ptr<sb_stemmer, void (*)(sb_stemmer*)> stemmer_;
  StringTable keys_;
  std::vector<Entry> entries_;
  std::vector<StopWords::Lists> lists_;  // For each term.
  std::vector<Node> nodes_{Node{}};
  tsl::robin_map<std::uint64_t, std::uint32_t, PairHash> edges_;  // (node, key) to node.
};

}  // namespace polya
