// Loading in steps. The input is read once and its terms are put aside; the settings and the
// vocabulary are then settled on the training rows; last, the terms are read back as word ids.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "corpus/census.hpp"
#include "polya/load.hpp"

namespace polya {

class Loader {
 public:
  /// Reads `input` and settles the text settings, or takes them from `model_text`.
  /// Without `with_table`, it keeps no ids or metadata, and only for_each_spelled() may follow.
  Loader(Input& input, const LoadOptions& options, const TextSettings* model_text = nullptr,
         bool with_table = true);

  /// Visits the spelled tokens of each row, unpruned.
  void for_each_spelled(const std::function<void(std::span<const std::string_view>)>& visit) const;

  /// Prunes, and returns the number of tokens. `known` words come first and all stay.
  std::uint64_t choose_vocabulary(const Vocabulary& known = {});

  /// Visits the word ids of each row, and completes the corpus but for its tokens.
  void for_each_document(const std::function<void(std::span<const WordId>)>& visit);

  Loaded loaded;

 private:
  void read(bool with_table);
  std::vector<std::string> spellings() const;
  Pruning limits(const Census& census) const;
  std::vector<KeyId> candidates(const Census& census,
                                const std::vector<std::string>& spelled) const;
  void find_words(std::size_t row, std::span<const TermId> terms, std::vector<WordId>& words) const;
  std::uint64_t known_held_out_tokens() const;
  void report_drops(const Census& census, const std::vector<Dropped>& pruned);
  [[noreturn]] void refuse_empty() const;

  Input& input_;
  const LoadOptions& options_;
  Workers workers_;
  StringTable terms_{kFirstWord};
  StagedRows rows_;
  std::optional<Lexicon> lexicon_;
  std::vector<WordId> word_of_key_;
  std::vector<bool> is_trained_;  // For each word, whether held-out rows may keep it.
};

}  // namespace polya
