#include "polya/load.hpp"

#include <fmt/core.h>

#include <utility>

#include "corpus/loader.hpp"
#include "corpus/scanner.hpp"
#include "corpus/stored.hpp"
#include "corpus/summary.hpp"
#include "polya/error.hpp"

namespace polya {
namespace {

Loaded collect(Loader& loader, const Vocabulary& known) {
  Loaded& loaded = loader.loaded;
  std::vector<WordId>& tokens = loaded.corpus.documents.tokens;
  tokens.reserve(loader.choose_vocabulary(known));
  loader.for_each_document([&](std::span<const WordId> words) {
    tokens.insert(tokens.end(), words.begin(), words.end());
  });
  measure(loaded.corpus, loaded.summary);
  return std::move(loaded);
}

/// An imported corpus that nothing is asked of needs no second look.
Loaded take_as_it_is(Corpus& corpus, bool excerpts) {
  Loaded loaded{.corpus = std::exchange(corpus, {})};
  const Documents& documents = loaded.corpus.documents;
  if (documents.tokens.empty()) throw InputError("the imported corpus has no words");
  if (!excerpts) loaded.corpus.table.drop_excerpts();
  std::vector<std::uint64_t> hashes;
  for (std::size_t row = 0; row < documents.size(); ++row) {
    if (loaded.corpus.table.passage(row) == 1) hashes.push_back(0);
    hashes.back() = 31 * hashes.back() + hash_bytes(std::as_bytes(documents[row]));
  }
  loaded.summary.duplicates = count_repeats(std::move(hashes));
  measure(loaded.corpus, loaded.summary);
  return loaded;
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
  const bool as_it_is =
      options.text == TextOptions{} && options.pruning == Pruning{} && options.holdout == 0;
  if (as_it_is && input.imported() != nullptr)
    return take_as_it_is(*input.imported(), options.excerpts);
  Loader loader(input, options);
  return collect(loader, {});
}

Loaded load_corpus(Input& input, const TextSettings& text, const Vocabulary& vocabulary,
                   const LoadOptions& options) {
  validate(options);
  Loader loader(input, options, &text);
  return collect(loader, vocabulary);
}

LoadSummary import_corpus(Input& input, const std::filesystem::path& file,
                          const LoadOptions& options) {
  validate(options);
  if (options.holdout > 0) throw InputError("hold documents out when training, not when importing");
  ArchiveWriter archive(file, kCorpusFormat);  // First, so that a bad path costs no work.
  Loader loader(input, options);
  auto& [corpus, summary] = loader.loaded;
  write_corpus(archive, corpus, loader.choose_vocabulary(), [&] {
    loader.for_each_document(
        [&](std::span<const WordId> words) { archive.bytes(std::as_bytes(words)); });
  });
  measure(corpus, summary);
  return summary;
}

std::vector<std::string> tokenize(
    Input& input, const LoadOptions& options,
    const std::function<void(std::span<const std::string_view>)>& visit) {
  validate(options);
  const LoadOptions unsplit{.text = options.text, .excerpts = false, .threads = options.threads};
  const Loader loader(input, unsplit);
  loader.for_each_spelled(visit);
  return loader.loaded.summary.notes;
}

}  // namespace polya
