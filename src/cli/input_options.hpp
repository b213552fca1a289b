// The options of every command that reads documents.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "polya/input.hpp"
#include "polya/load.hpp"

namespace polya::cli {

/// How to read INPUT: --format, --text-column, --id-column, --vocab, --encoding and --per.
class InputOptions {
 public:
  void add_to(po::options_description& options);

  /// Throws InputError if `inputs` is empty or names something that is not there.
  std::unique_ptr<Input> open(std::span<const std::string> inputs) const;

  /// `inputs` and the --vocab file: what no output may replace.
  std::vector<std::string> files_read(std::span<const std::string> inputs) const;

 private:
  FileOptions files_;
  std::string vocab_;
};

/// How text becomes a corpus: stop words, stems, phrases, passages, pruning and --no-text.
class CorpusOptions {
 public:
  void add_to(po::options_description& options);

  /// All but pruning and --no-text.
  void add_word_options_to(po::options_description& options);

  /// Reads the word lists that were named. The caller sets threads, seed and holdout.
  LoadOptions resolve() const;

  /// The word lists that were named.
  std::vector<std::string> files_read() const;

 private:
  LoadOptions load_;
  std::vector<std::string> languages_;
  std::vector<std::string> stop_words_;
  std::vector<std::string> added_stop_words_;
  std::vector<std::string> keep_words_;
  std::vector<std::string> phrase_files_;
  bool no_stop_words_ = false;
  bool no_text_ = false;
};

void log_lines(const std::vector<std::string>& lines);

/// Logs what was loaded, dropped and chosen.
inline void log_summary(const Loaded& loaded) { log_lines(describe(loaded.summary)); }

/// Logs what reading took for granted. Call it after Encoder::stream.
inline void log_notes(const Input& input) { log_lines(input.notes); }

}  // namespace polya::cli
