#include "polya/load.hpp"

#include <fmt/core.h>

#include <utility>

#include "corpus/corpus_file.hpp"
#include "corpus/loader.hpp"
#include "corpus/read/imported.hpp"
#include "corpus/scanner.hpp"
#include "corpus/store.hpp"
#include "corpus/summary.hpp"
#include "polya/error.hpp"

namespace polya {
namespace {

using WordSink = std::function<void(std::span<const WordId>)>;

/// An imported corpus that nothing is asked of needs no second look. It has the steps of a Loader.
class Copier {
 public:
  Copier(ImportedInput& input, bool excerpts)
      : loaded{.corpus = *input.imported()}, input_(input), excerpts_(excerpts) {
    if (input.tokens() == 0) throw InputError("the imported corpus has no words");
  }

  void for_each_document(const WordSink& visit) {
    Corpus& corpus = loaded.corpus;
    std::vector<std::uint64_t> hashes;
    for (Record row; input_.next(row);) {
      if (!excerpts_) row.text.clear();
      if (row.continues) {
        corpus.table.add_passage(row.text);
      } else {
        corpus.table.add(row.id, row.fields, row.text);
        hashes.push_back(0);
      }
      hashes.back() = 31 * hashes.back() + hash_bytes(std::as_bytes(std::span(row.words)));
      corpus.documents.offsets.push_back(corpus.documents.offsets.back() + row.words.size());
      visit(row.words);
    }
    loaded.summary.duplicates = count_repeats(std::move(hashes));
  }

  Loaded loaded;

 private:
  ImportedInput& input_;
  bool excerpts_;
};

/// Returns `use(loader, tokens)` for a Loader or a Copier that is ready for for_each_document().
template <typename Use>
auto with_loader(Input& input, const LoadOptions& options, Use use) {
  auto* imported = dynamic_cast<ImportedInput*>(&input);
  if (imported != nullptr && options.text == TextOptions{} && options.pruning == Pruning{} &&
      options.holdout == 0) {
    Copier copier(*imported, options.excerpts);
    return use(copier, imported->tokens());
  }
  Loader loader(input, options);
  return use(loader, loader.choose_vocabulary());
}

template <typename Source>
Loaded collect(Source& loader, std::uint64_t size) {
  Loaded& loaded = loader.loaded;
  std::vector<WordId>& tokens = loaded.corpus.documents.tokens;
  tokens.reserve(size);
  loader.for_each_document([&](std::span<const WordId> words) {
    tokens.insert(tokens.end(), words.begin(), words.end());
  });
  measure(loaded.corpus, loaded.summary);
  return std::move(loaded);
}

template <typename Source>
LoadSummary store(Source& loader, std::uint64_t size, ArchiveWriter& archive) {
  Loaded& loaded = loader.loaded;
  write_corpus(archive, loaded.corpus, size, [&] {
    loader.for_each_document(
        [&](std::span<const WordId> words) { archive.bytes(std::as_bytes(words)); });
  });
  measure(loaded.corpus, loaded.summary);
  return loaded.summary;
}

}  // namespace

void validate(const LoadOptions& options) {
  if (!(options.holdout >= 0 && options.holdout < 1)) {
    throw InputError(fmt::format(
        "the held-out share must be from 0 to under 1, such as 0.1, not {}", options.holdout));
  }
  const double share = options.pruning.max_document_share;
  if (!(share > 0 && share <= 1)) {
    throw InputError(
        fmt::format("--max-doc-share must be above 0 and at most 1, such as 0.5, not {}", share));
  }
  if (const int length = options.text.min_length.value_or(1); length < 1) {
    throw InputError(fmt::format("--min-length must be at least 1, not {}", length));
  }
}

Loaded load_corpus(Input& input, const LoadOptions& options) {
  validate(options);
  return with_loader(input, options,
                     [](auto& loader, std::uint64_t tokens) { return collect(loader, tokens); });
}

Loaded load_corpus(Input& input, const TextSettings& text, const Vocabulary& vocabulary,
                   const LoadOptions& options) {
  validate(options);
  Loader loader(input, options, &text);
  return collect(loader, loader.choose_vocabulary(vocabulary));
}

LoadSummary store_corpus(Input& input, const std::filesystem::path& file,
                         const LoadOptions& options) {
  validate(options);
  ArchiveWriter archive(file, kCorpusFormat);  // First, so that a bad path costs no work.
  return with_loader(input, options, [&](auto& loader, std::uint64_t tokens) {
    return store(loader, tokens, archive);
  });
}

LoadSummary store_corpus(Input& input, const TextSettings& text, const Vocabulary& vocabulary,
                         const std::filesystem::path& file, const LoadOptions& options) {
  validate(options);
  ArchiveWriter archive(file, kCorpusFormat);
  Loader loader(input, options, &text);
  return store(loader, loader.choose_vocabulary(vocabulary), archive);
}

LoadSummary import_corpus(Input& input, const std::filesystem::path& file,
                          const LoadOptions& options) {
  if (options.holdout > 0) throw InputError("hold documents out when training, not when importing");
  return store_corpus(input, file, options);
}

std::vector<std::string> tokenize(
    Input& input, const LoadOptions& options,
    const std::function<void(std::span<const std::string_view>)>& visit) {
  validate(options);
  const LoadOptions unsplit{.text = options.text, .threads = options.threads};
  const Loader loader(input, unsplit, nullptr, /*with_table=*/false);
  loader.for_each_spelled(visit);
  return loader.loaded.summary.notes;
}

}  // namespace polya
