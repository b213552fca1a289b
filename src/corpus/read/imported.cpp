#include "corpus/read/imported.hpp"

#include <fmt/core.h>

#include <utility>

#include "corpus/read/readers.hpp"
#include "polya/error.hpp"

namespace polya {
namespace {

/// Whether the same text would give the same words, apart from pruning.
bool agree(TextSettings a, const TextSettings& b) {
  a.pruning = b.pruning;
  a.text_columns = b.text_columns;
  a.icu_version = b.icu_version;
  return a == b;
}

}  // namespace

ImportedInput::ImportedInput(const std::vector<std::filesystem::path>& files) {
  for (const std::filesystem::path& path : files) {
    auto file = std::make_unique<CorpusFile>(path);
    const Corpus& more = file->head();
    if (!parts_.empty() && !agree(head_.text, more.text)) {
      throw InputError(fmt::format(
          "{} and {} were imported with different text settings; import their sources together",
          files.front().string(), path.string()));
    }
    if (parts_.empty()) {
      head_ = more;
    } else {
      append(head_, more);
    }
    if (more.table.has_passages()) head_.table = more.table;
    tokens_ += file->tokens();
    std::vector<WordId> renumbered;
    for (const std::string& word : more.vocabulary.words())
      renumbered.push_back(head_.vocabulary.find(word).value_or(0));
    parts_.push_back({std::move(file), std::move(renumbered)});
  }
  kind = InputKind::kCorpus;
  any_thread = true;
  vocabulary = head_.vocabulary;
}

bool ImportedInput::next(Record& record) {
  for (; part_ < parts_.size(); ++part_) {
    const auto& [file, renumbered] = parts_[part_];
    if (!file->next_row(record)) continue;
    const std::span<const WordId> words = file->next_words();
    record.words.assign(words.begin(), words.end());
    if (part_ > 0) {
      for (WordId& word : record.words) word = renumbered[word];
    }
    return true;
  }
  return false;
}

std::unique_ptr<Input> open_imported(const std::vector<std::filesystem::path>& files) {
  return std::make_unique<ImportedInput>(files);
}

}  // namespace polya
