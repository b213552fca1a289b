#include "cli/input_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "cli/log.hpp"
#include "corpus/unicode.hpp"

namespace polya::cli {
namespace {

using Strings = std::vector<std::string>;

po::typed_value<int>* positive(std::size_t& target, const char* option) {
  return po::value<int>()->value_name("N")->notifier([&target, option](const int& value) {
    at_least(1, option)(value);
    target = value;
  });
}

Strings split_at_commas(const Strings& values) {
  Strings parts;
  for (std::string_view value : values) {
    while (!value.empty()) {
      const std::string_view part = value.substr(0, value.find(','));
      value.remove_prefix(std::min(value.size(), part.size() + 1));
      if (!part.empty()) parts.emplace_back(part);
    }
  }
  return parts;
}

/// A value that is written like a file's name must be one, so that a typo does not pass for a word.
bool names_a_file(const std::string& value) {
  std::error_code error;
  if (std::filesystem::exists(value, error)) return !std::filesystem::is_directory(value, error);
  if (value.find(',') != std::string::npos) return false;
  constexpr std::array<std::string_view, 7> kEndings{".txt",  ".csv", ".tsv", ".lst",
                                                     ".list", ".dat", ".gz"};
  const std::string ending = fold(std::filesystem::path(value).extension().string());
  return value.find('/') != std::string::npos || std::ranges::count(kEndings, ending) > 0;
}

/// Each value is a file, or else the words themselves.
Strings words_or_files(const Strings& values) {
  Strings words;
  for (const std::string& value : values) {
    const Strings more =
        split_at_commas(names_a_file(value) ? read_word_list(value) : Strings{value});
    words.insert(words.end(), more.begin(), more.end());
  }
  return words;
}

}  // namespace

void InputOptions::add_to(po::options_description& options) {
  po::options_description group("Reading INPUT");
  auto add = group.add_options();
  add("format", po::value(&files_.format)->value_name("NAME"),
      "text, csv, tsv, jsonl, json, tokens, mallet, uci, ldac, mm or svmlight (default: from the "
      "file's name)");
  add("text-column", po::value(&files_.text_columns)->value_name("NAME"),
      "the column of text; repeat it, or use commas, for several (default: text, or the evident "
      "one)");
  add("id-column", po::value(&files_.id_column)->value_name("NAME"),
      "the column of ids (default: id, or the record's number)");
  add("vocab", po::value(&vocab_)->value_name("FILE"), "the words of a count format, one a line");
  add("encoding", po::value(&files_.encoding)->value_name("NAME"),
      "such as windows-1252, utf-16 or gb18030 (default: UTF-8)");
  add("per", po::value(&files_.per)->value_name("file|line"),
      "what a document is in plain text (default: a line of one file, a file of several)");
  options.add(group);
}

std::unique_ptr<Input> InputOptions::open(std::span<const std::string> inputs) const {
  FileOptions options = files_;
  options.vocab = vocab_;
  return open_files({inputs.begin(), inputs.end()}, options);
}

Strings InputOptions::files_read(std::span<const std::string> inputs) const {
  Strings files(inputs.begin(), inputs.end());
  files.push_back(vocab_.empty() && !inputs.empty() ? vocab_beside(inputs.front()).string()
                                                    : vocab_);
  std::erase(files, "");
  return files;
}

void CorpusOptions::add_word_options_to(po::options_description& options) {
  TextOptions& text = load_.text;
  po::options_description group("Finding words (WORDS is a file of one a line, or word,word,...)");
  auto add = group.add_options();
  add("language", po::value(&languages_)->value_name("CODES"),
      fmt::format("whose stop words to drop: {} (default: the corpus picks)",
                  fmt::join(stop_list_languages(), ", "))
          .c_str());
  add("add-stop-words", po::value(&added_stop_words_)->value_name("WORDS"), "drop these as well");
  add("stop-words", po::value(&stop_words_)->value_name("WORDS"),
      "drop these in place of the built-in lists");
  add("no-stop-words", po::bool_switch(&no_stop_words_), "use no built-in list");
  add("keep-words", po::value(&keep_words_)->value_name("WORDS"),
      "keep these whole, whatever other rules say, such as 'c++,c#,.net,r'");
  add("keep-numbers", po::bool_switch(&text.keep_numbers), "count numbers as words");
  add("min-length", po::value<int>()->value_name("N")->notifier([&text](int length) {
    text.min_length = length;
  }),
      "drop words of fewer characters (default: 2)");
  add("stem", po::bool_switch(&text.stem), "merge words with one stem, shown by the commonest");
  add("phrases", po::bool_switch(&text.find_phrases),
      "join words that go together, as in climate_change");
  add("phrases-file", po::value(&phrase_files_)->value_name("FILE"), "join these, one a line");
  add("chunk", positive(text.chunk, "--chunk"), "cut documents in passages of at most N words");
  options.add(group);
}

void CorpusOptions::add_to(po::options_description& options) {
  add_word_options_to(options);
  Pruning& pruning = load_.pruning;
  po::options_description group("Keeping words and text (the defaults suit the corpus's size)");
  auto add = group.add_options();
  add("min-count", positive(pruning.min_count, "--min-count"), "drop words seen fewer times");
  add("min-docs", positive(pruning.min_documents, "--min-docs"), "drop words in fewer documents");
  add("max-doc-share", po::value(&pruning.max_document_share)->value_name("X"),
      "drop words in more than this share of documents, such as 0.5");
  add("max-words", positive(pruning.max_words, "--max-words"), "keep only the commonest words");
  add("no-text", po::bool_switch(&no_text_), "keep no excerpts of the documents");
  options.add(group);
}

LoadOptions CorpusOptions::resolve() const {
  LoadOptions options = load_;
  TextOptions& text = options.text;
  text.languages = split_at_commas(languages_);
  text.builtin_stop_words = !no_stop_words_ && stop_words_.empty();
  for (const Strings& given : {stop_words_, added_stop_words_}) {
    const Strings words = words_or_files(given);
    text.stop_words.insert(text.stop_words.end(), words.begin(), words.end());
  }
  text.keep_words = words_or_files(keep_words_);
  for (const std::string& file : phrase_files_) {
    const Strings phrases = read_word_list(file);
    text.phrases.insert(text.phrases.end(), phrases.begin(), phrases.end());
  }
  options.excerpts = !no_text_;
  validate(options);
  return options;
}

Strings CorpusOptions::files_read() const {
  Strings files;
  for (const Strings& given : {stop_words_, added_stop_words_, keep_words_, phrase_files_}) {
    files.insert(files.end(), given.begin(), given.end());
  }
  return files;
}

void log_lines(const Strings& lines) {
  for (const std::string& line : lines) log::info("{}", line);
}

}  // namespace polya::cli
