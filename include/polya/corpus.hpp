// Documents as sequences of word ids.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include "polya/document_table.hpp"
#include "polya/ids.hpp"
#include "polya/text_settings.hpp"
#include "polya/vocabulary.hpp"

namespace polya {

/// The tokens of many documents, end to end and in text order. A document may be empty.
struct Documents {
  std::vector<WordId> tokens;
  std::vector<std::uint64_t> offsets{0};  ///< Document d is tokens[offsets[d] .. offsets[d + 1]).

  std::size_t size() const { return offsets.size() - 1; }

  std::span<const WordId> operator[](std::size_t document) const {
    return std::span(tokens).subspan(offsets[document], offsets[document + 1] - offsets[document]);
  }

  void push_back(std::span<const WordId> document) {
    tokens.insert(tokens.end(), document.begin(), document.end());
    offsets.push_back(tokens.size());
  }
};

struct Corpus {
  Vocabulary vocabulary;
  TextSettings text;
  Documents documents;
  DocumentTable table;
  bool has_word_order = true;  ///< False for count formats.

  /// The documents that training must not see, as rising row numbers. They keep their rows and
  /// tokens, but had no say in the vocabulary.
  std::vector<std::size_t> held_out;
  std::uint64_t held_out_unknown = 0;  ///< Their tokens that the vocabulary lacks, left out.
};

/// Adds the documents of `more`, with their rows. Words that `corpus` lacks follow its own, in the
/// order that `more` has them.
void append(Corpus& corpus, const Corpus& more);

/// Writes a corpus file atomically.
void save_corpus(const Corpus& corpus, const std::filesystem::path& file);

/// Reads what save_corpus wrote, exactly as it was.
Corpus read_corpus(const std::filesystem::path& file);

}  // namespace polya
