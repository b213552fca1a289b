// MALLET's files, so that a model can go there and come from there.
#pragma once

#include <filesystem>
#include <iosfwd>
#include <span>
#include <string>
#include <vector>

#include "polya/corpus.hpp"
#include "polya/model.hpp"

namespace polya {

// These formats have no quoting, so white space in a word or an id is written as an underscore.

/// The training documents that have tokens, as `mallet import-file` reads them: id, label, tokens.
void write_mallet_corpus(std::ostream& out, const Corpus& corpus);

/// As --output-state, gzipped. Words have the ids that MALLET gives those of write_mallet_corpus,
/// so --input-state takes it.
void write_mallet_state(std::ostream& out, const Model& model, const Corpus& corpus,
                        std::span<const TopicId> assignments);

/// As --word-topic-counts-file: the counts of the same state, with the same word ids.
void write_mallet_word_counts(std::ostream& out, const Corpus& corpus,
                              std::span<const TopicId> assignments);

inline constexpr int kMalletKeyWords = 20;

/// As --output-topic-keys.
void write_mallet_topic_keys(std::ostream& out, const Model& model, int words = kMalletKeyWords);

/// As --output-doc-topics in its dense form, with the shares that write_doc_topics gives.
void write_mallet_doc_topics(std::ostream& out, const Model& model, const Corpus& corpus,
                             int threads = 0);

/// All that a run folder needs.
struct MalletState {
  Model model;
  Corpus corpus;
  std::vector<TopicId> assignments;
};

/// Reads a state file, gzipped or not, in UTF-8 unless `encoding` names another. Topics keep their
/// numbers. The model splits new text at white space if many tokens are ones that Polya's
/// tokenizer could not have made, such as capitalised words or numbers.
MalletState read_mallet_state(const std::filesystem::path& file, const std::string& encoding = "");

}  // namespace polya
