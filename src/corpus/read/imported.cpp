// Imported corpora as input.
#include <fmt/core.h>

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

class ImportedInput : public Input {
 public:
  explicit ImportedInput(const std::vector<std::filesystem::path>& files)
      : corpus_(read_corpus(files.front())) {
    for (const std::filesystem::path& file : std::span(files).subspan(1)) {
      const Corpus more = read_corpus(file);
      if (!agree(corpus_.text, more.text)) {
        throw InputError(fmt::format(
            "{} and {} were imported with different text settings; import their sources together",
            files.front().string(), file.string()));
      }
      append(corpus_, more);
    }
    corpus_.held_out.clear();
    corpus_.held_out_unknown = 0;
    kind = InputKind::kCorpus;
    vocabulary = corpus_.vocabulary;
  }

  bool next(Record& record) override {
    if (row_ >= corpus_.table.size()) return false;
    const std::span<const WordId> words = corpus_.documents[row_];
    record.words.assign(words.begin(), words.end());
    record.text = corpus_.table.excerpt(row_);
    record.continues = corpus_.table.passage(row_) > 1;
    if (!record.continues) {
      record.id = corpus_.table.id(row_);
      record.fields = corpus_.table.fields(row_);
    }
    ++row_;
    return true;
  }

  Corpus* imported() override { return &corpus_; }

 private:
  Corpus corpus_;
  std::size_t row_ = 0;
};

}  // namespace

std::unique_ptr<Input> open_imported(const std::vector<std::filesystem::path>& files) {
  return std::make_unique<ImportedInput>(files);
}

}  // namespace polya
