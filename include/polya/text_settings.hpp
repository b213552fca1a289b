// How text becomes words: what a user asks for, and what loading settled.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace polya {

/// What a user asks for. Tokens and counts get none of the defaults, only what is set here.
struct TextOptions {
  /// Codes or English names, such as "fr" or "French". With none, the corpus picks.
  std::vector<std::string> languages;
  bool builtin_stop_words = true;       ///< Whether the languages' own lists are used.
  std::vector<std::string> stop_words;  ///< Dropped as well.
  std::vector<std::string> keep_words;  ///< Kept whole whatever other rules say, such as "c++".
  std::optional<int> min_length;        ///< In characters; 2 by default.
  bool keep_numbers = false;
  bool stem = false;
  bool find_phrases = false;         ///< Joins words that go together, such as climate_change.
  std::vector<std::string> phrases;  ///< Joined wherever they occur, such as "bill of rights".
  std::size_t chunk = 0;             ///< Cuts documents in passages of at most this many words.

  bool operator==(const TextOptions&) const = default;
};

/// Which words are too rare or too common to keep. A zero picks a value that suits the corpus.
struct Pruning {
  std::size_t min_count = 0;
  std::size_t min_documents = 0;
  double max_document_share = 1;
  std::size_t max_words = 0;  ///< The commonest are kept.

  bool operator==(const Pruning&) const = default;
};

/// Every choice that loading a corpus settled. A model stores it, so that new text is treated as
/// the training text was. Its word lists are normalised and sorted.
struct TextSettings {
  bool pretokenized = false;  ///< Text is split at white space and its tokens are left as they are.
  bool keep_numbers = false;
  bool drop_short_hiragana = false;  ///< Stands in for a list of Japanese endings.
  int min_length = 1;
  std::vector<std::string> languages;  ///< Two-letter codes, the main language first.
  std::vector<std::string> stop_words;
  std::vector<std::string> keep_words;
  std::string stemmer;               ///< A language code; empty for no stemming.
  std::vector<std::string> phrases;  ///< The words of each, separated by spaces.
  std::size_t chunk = 0;
  Pruning pruning;
  std::vector<std::string> text_columns;  ///< Where the text of a table was.
  std::string icu_version;

  bool operator==(const TextSettings&) const = default;
};

/// The languages that have a built-in stop list, as two-letter codes.
std::vector<std::string> stop_list_languages();

/// Reads a UTF-8 file of one entry a line. Blank lines and lines that start with "# " are skipped.
std::vector<std::string> read_word_list(const std::filesystem::path& file);

}  // namespace polya
