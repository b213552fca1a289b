// Turning input into a corpus to train on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "polya/corpus.hpp"
#include "polya/input.hpp"
#include "polya/random.hpp"

namespace polya {

struct LoadOptions {
  TextOptions text;
  Pruning pruning;
  double holdout = 0;                 ///< The share of documents to put in Corpus::held_out.
  std::uint64_t seed = kDefaultSeed;  ///< Picks them.
  bool excerpts = true;               ///< Whether the opening of each text is kept.
  int threads = 0;                    ///< 0 means every usable core. No result depends on it.
};

/// Throws InputError unless every option is in range.
void validate(const LoadOptions& options);

/// Words left out for one reason.
struct Dropped {
  std::string reason;
  std::uint64_t tokens = 0;
};

struct LoadSummary {
  std::size_t sources = 0;    ///< Documents read, before any were cut in passages.
  std::size_t documents = 0;  ///< Rows of the corpus.
  std::uint64_t tokens = 0;
  std::size_t words = 0;
  std::size_t held_out = 0;
  std::size_t empty = 0;       ///< Rows left with no word.
  std::size_t duplicates = 0;  ///< Sources that repeat an earlier one exactly. They are kept.
  std::vector<Dropped> dropped;
  std::vector<std::string> notes;  ///< What was chosen for the user, such as the text column.
};

struct Loaded {
  Corpus corpus;
  LoadSummary summary;
};

/// Reads all of `input`. Words are numbered from the commonest, but counts and imported corpora
/// keep their order, and all their words unless pruning is asked for. Throws InputError if no word
/// is left.
Loaded load_corpus(Input& input, const LoadOptions& options = {});

/// As load_corpus, under a model's settings in place of `options.text`. The words of `vocabulary`
/// keep their ids, and new words that survive pruning follow them.
Loaded load_corpus(Input& input, const TextSettings& text, const Vocabulary& vocabulary,
                   const LoadOptions& options = {});

/// Loads `input` into a corpus file, without holding its tokens in memory.
LoadSummary import_corpus(Input& input, const std::filesystem::path& file,
                          const LoadOptions& options = {});

/// A few lines for people: documents, tokens, vocabulary, duplicates, what was dropped and why.
std::vector<std::string> describe(const LoadSummary& summary);
inline std::vector<std::string> describe(const Loaded& loaded) { return describe(loaded.summary); }

/// Calls `visit` with the tokens of each document as they are before pruning. Returns the notes.
std::vector<std::string> tokenize(
    Input& input, const LoadOptions& options,
    const std::function<void(std::span<const std::string_view>)>& visit);

}  // namespace polya
