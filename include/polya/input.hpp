// Where documents come from: files, or a caller's own data.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "polya/corpus.hpp"

namespace polya {

enum class InputKind {
  kText,    ///< Record::text is prose.
  kTokens,  ///< Record::text is split at white space, and Record::tokens are taken as they are.
  kCounts,  ///< Record::counts, of the words of Input::vocabulary.
  kCorpus,  ///< Record::words, from imported corpora.
};

struct WordCount {
  WordId word = 0;
  double count = 0;  ///< Anything but a whole number from 0 up is refused.
};

/// One document as it is read. Its text is UTF-8.
struct Record {
  std::string id;  ///< If empty, the record's number.
  std::vector<Field> fields;
  std::string text;
  std::vector<std::string> tokens;
  std::vector<WordCount> counts;
  std::vector<WordId> words;
  bool continues = false;  ///< In an imported corpus: a further passage of the record before.
};

/// Documents that can be read once, in order.
class Input {
 public:
  virtual ~Input() = default;

  /// Fills `record`, which arrives empty. False after the last one.
  virtual bool next(Record& record) = 0;

  /// For InputKind::kCorpus: the corpus whose rows next() gives, without those rows.
  virtual Corpus* imported() { return nullptr; }

  InputKind kind = InputKind::kText;
  bool any_thread = false;   ///< Whether next() may be called on another thread than the caller's.
  bool same_fields = false;  ///< Once a record is read: whether no later one brings a new field.
  std::size_t first_number = 1;  ///< Where the numbers that stand in for missing ids start.
  Vocabulary vocabulary;         ///< For counts and imported corpora.
  /// Before reading, the text columns to prefer where a table has them; then those that were used.
  std::vector<std::string> text_columns;
  std::vector<std::string> notes;  ///< What reading took for granted, to tell the user.
};

struct FileOptions {
  /// text, csv, tsv, jsonl, json, tokens, mallet, uci, ldac, mm or svmlight; by default from the
  /// name.
  std::string format;
  std::vector<std::string> text_columns;
  std::string id_column;
  std::filesystem::path vocab;  ///< The words of a count format, one a line.
  std::string encoding;         ///< UTF-8 if empty.
  std::string per;              ///< "file" or "line": what a document is in plain text.
};

/// Files, folders, imported corpora, or "-" for standard input. Checks the options and that the
/// paths exist.
std::unique_ptr<Input> open_files(const std::vector<std::filesystem::path>& paths,
                                  const FileOptions& options = {});

/// The file that stands in for a missing FileOptions::vocab, as gensim or the UCI repository names
/// it; empty if there is none.
std::filesystem::path vocab_beside(const std::filesystem::path& file);

/// One document a string.
std::unique_ptr<Input> from_texts(std::vector<std::string> texts);

/// The records that `next` gives, which is called on the caller's thread. Counts need `vocabulary`.
std::unique_ptr<Input> from_records(InputKind kind, std::function<bool(Record&)> next,
                                    Vocabulary vocabulary = {});

}  // namespace polya
