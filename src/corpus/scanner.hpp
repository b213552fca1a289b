// Reading an input as rows of terms, a batch at a time and on several threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "corpus/words/tokenizer.hpp"
#include "polya/input.hpp"
#include "support/workers.hpp"

namespace polya {

/// A document, or a passage of one.
struct ScannedRow {
  const Record* source = nullptr;  ///< With an id. Null for a further passage of the row before.
  std::span<const TermId> terms;
  std::string_view text;
  std::uint64_t source_hash = 0;  ///< Equal for exact duplicates; 0 for an empty source.

  void add_to(DocumentTable& table, std::string_view excerpt = {}) const;
};

/// 0 for no bytes.
std::uint64_t hash_bytes(std::span<const std::byte> bytes);

/// Whether documents come with all their words in order, as passages and phrases need.
inline bool has_running_text(InputKind kind) {
  return kind == InputKind::kText || kind == InputKind::kTokens;
}

/// Whether text is only split at white space.
inline bool is_verbatim(InputKind kind, const TextSettings& settings) {
  return settings.pretokenized || kind == InputKind::kTokens;
}

class Scanner {
 public:
  /// All the arguments must outlive it.
  Scanner(Input& input, const TextSettings& settings, const Workers& workers);

  /// Whether rows are passages.
  bool has_passages() const;

  /// The rows of the next few megabytes, valid until the next call; none at the end. No source is
  /// split between batches. `tokenizer` adds its terms to `terms`.
  std::span<const ScannedRow> next_batch(Tokenizer& tokenizer, StringTable& terms);

  /// Calls `use` with every row in order, on any thread, while the next batch is being split.
  void read_all(Tokenizer& tokenizer, StringTable& terms,
                const std::function<void(const ScannedRow&)>& use);

  /// Says that the next batch comes with a new table of terms.
  void forget_terms() { listed_terms_.clear(); }

 private:
  struct Item {
    Record record;
    TermList list;
    std::uint64_t hash = 0;
  };

  void read_ahead();
  void scan(Tokenizer& tokenizer, StringTable& terms, const std::function<void()>& meanwhile);
  void find_terms(Item& item, Tokenizer& tokenizer, int worker) const;
  void cut(const Item& item);

  Input& input_;
  const Workers& workers_;
  std::size_t chunk_;
  std::vector<TermId> listed_terms_;  // For each word of the input's vocabulary.
  std::vector<Item> batch_;
  std::vector<Item> ahead_;
  std::vector<Item> held_;  // The record that was read to see that a batch's last source ended.
  std::vector<ScannedRow> rows_;
  std::size_t sources_ = 0;
  bool ended_ = false;
};

}  // namespace polya
