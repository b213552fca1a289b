#include "corpus/loader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "corpus/holdout.hpp"
#include "corpus/pruning.hpp"
#include "corpus/scanner.hpp"
#include "corpus/settle.hpp"
#include "corpus/summary.hpp"
#include "corpus/unicode.hpp"
#include "polya/error.hpp"

namespace polya {
namespace {

constexpr std::size_t kExcerptBytes = 400;

}  // namespace

Loader::Loader(Input& input, const LoadOptions& options, const TextSettings* model_text,
               bool with_table)
    : input_(input), options_(options), workers_(options.threads) {
  Corpus& corpus = loaded.corpus;
  corpus.text = model_text != nullptr ? *model_text : settings_before_reading(input, options.text);
  corpus.has_word_order = input.imported() != nullptr ? input.imported()->has_word_order
                                                      : input.kind != InputKind::kCounts;
  input.text_columns = corpus.text.text_columns;
  read(with_table);
  if (rows_.size() == 0) throw InputError("the input has no documents");
  loaded.summary.notes = input.notes;
  if (options.holdout > 0) {
    corpus.held_out = choose_held_out(rows_, corpus.table, options.holdout, options.seed);
    rows_.hold_out(corpus.held_out);
  }
  if (model_text == nullptr) {
    corpus.text.text_columns = input.text_columns;
    settle(corpus.text, input.kind, options.text, rows_, terms_, loaded.summary.notes);
  }
  lexicon_.emplace(corpus.text, terms_, has_running_text(input.kind));
}

void Loader::read(bool with_table) {
  const TextSettings& settings = loaded.corpus.text;
  Tokenizer tokenizer(settings,
                      {.verbatim = is_verbatim(input_.kind, settings),
                       .punctuation = options_.text.find_phrases || !settings.phrases.empty()},
                      terms_, workers_.size());
  Scanner scanner(input_, settings, workers_);
  DocumentTable& table = loaded.corpus.table = DocumentTable(scanner.has_passages());
  std::vector<std::uint64_t> hashes;
  scanner.read_all(tokenizer, terms_, [&](const ScannedRow& row) {
    rows_.add(row.terms);
    if (!with_table) return;
    row.add_to(table, opening(row.text, options_.excerpts ? kExcerptBytes : 0));
    if (row.source != nullptr) hashes.push_back(row.source_hash);
  });
  loaded.summary.duplicates = count_repeats(std::move(hashes));
}

std::vector<std::string> Loader::spellings() const {
  if (!loaded.corpus.text.stemmer.empty()) return commonest_spellings(rows_, *lexicon_);
  const StringTable& keys = lexicon_->keys();
  std::vector<std::string> words(keys.size());
  for (KeyId key = 0; key < keys.size(); ++key) words[key] = keys[key];
  return words;
}

void Loader::for_each_spelled(
    const std::function<void(std::span<const std::string_view>)>& visit) const {
  const std::vector<std::string> spelled = spellings();
  std::vector<std::string_view> tokens;
  rows_.for_each([&](std::size_t, std::span<const TermId> terms) {
    tokens.clear();
    lexicon_->for_each(terms, [&](KeyId key, Fate fate, auto...) {
      if (fate == Fate::kKept) tokens.emplace_back(spelled[key]);
    });
    visit(tokens);
  });
}

Pruning Loader::limits(const Census& census) const {
  const TextSettings& text = loaded.corpus.text;
  if (input_.kind == InputKind::kCorpus) {
    return with_defaults(options_.pruning, input_.imported()->text.pruning);
  }
  const bool is_raw = input_.kind == InputKind::kText && !text.pretokenized;
  return with_defaults(options_.pruning, is_raw ? default_pruning(census) : Pruning{});
}

std::uint64_t Loader::choose_vocabulary(const Vocabulary& known) {
  Corpus& corpus = loaded.corpus;
  const auto keys_of = [&](const std::vector<std::string>& words) {
    std::vector<KeyId> keys(words.size());
    std::ranges::transform(words, keys.begin(), [&](auto& word) { return lexicon_->key_of(word); });
    return keys;
  };
  const std::vector<KeyId> known_keys = keys_of(known.words());
  std::vector<KeyId> exempt = keys_of(corpus.text.keep_words);
  std::ranges::sort(exempt);
  const Census census(rows_, *lexicon_, workers_);
  word_of_key_.assign(census.words.size(), kNoWord);
  for (auto word = static_cast<WordId>(known.size()); word-- > 0;)
    word_of_key_[known_keys[word]] = word;

  std::vector<std::string> spelled = spellings();
  std::vector<KeyId> chosen = candidates(census, spelled);
  corpus.text.pruning = limits(census);
  report_drops(census, prune(chosen, census, corpus.text.pruning, exempt, known.size()));
  // The terms of an input's own vocabulary are numbered in its order, and so are their keys.
  if (!has_running_text(input_.kind)) std::ranges::sort(chosen);

  std::vector<std::string> words = known.words();
  is_trained_.assign(words.size(), true);
  for (const KeyId key : chosen) {
    word_of_key_[key] = static_cast<WordId>(words.size());
    words.push_back(std::move(spelled[key]));
    is_trained_.push_back(census.words[key].count > 0);
  }
  corpus.vocabulary = Vocabulary(std::move(words));
  std::uint64_t tokens = 0;
  for (KeyId key = 0; key < census.words.size(); ++key) {
    if (word_of_key_[key] != kNoWord) tokens += census.words[key].count;
  }
  if (tokens == 0) refuse_empty();
  const std::uint64_t held_out = known_held_out_tokens();
  corpus.held_out_unknown = census.held_out_tokens - held_out;
  return tokens + held_out;
}

void Loader::find_words(std::size_t row, std::span<const TermId> terms,
                        std::vector<WordId>& words) const {
  FateCounts fates{};
  lexicon_->apply(terms, words, fates);
  for (WordId& word : words) word = word_of_key_[word];
  std::erase(words, kNoWord);
  if (rows_.is_held_out(row)) std::erase_if(words, [&](WordId word) { return !is_trained_[word]; });
}

std::uint64_t Loader::known_held_out_tokens() const {
  if (loaded.corpus.held_out.empty()) return 0;
  std::uint64_t tokens = 0;
  std::vector<WordId> words;
  rows_.for_each([&](std::size_t row, std::span<const TermId> terms) {
    if (!rows_.is_held_out(row)) return;
    find_words(row, terms, words);
    tokens += words.size();
  });
  return tokens;
}

/// The new keys that occur in training, the commonest first. A matrix keeps its unused columns too.
std::vector<KeyId> Loader::candidates(const Census& census,
                                      const std::vector<std::string>& spelled) const {
  std::vector<bool> is_column(census.words.size());
  if (!loaded.corpus.has_word_order && loaded.corpus.text.stemmer.empty()) {
    for (TermId term = kFirstWord; term < terms_.size(); ++term) {
      if ((*lexicon_)[term].fate == Fate::kKept) is_column[(*lexicon_)[term].key] = true;
    }
  }
  std::vector<KeyId> keys;
  for (KeyId key = 0; key < census.words.size(); ++key) {
    const bool occurs = census.words[key].count > 0 || is_column[key];
    if (occurs && word_of_key_[key] == kNoWord) keys.push_back(key);
  }
  std::ranges::sort(keys, [&](KeyId a, KeyId b) {
    return std::tie(census.words[b].count, spelled[a]) <
           std::tie(census.words[a].count, spelled[b]);
  });
  return keys;
}

void Loader::report_drops(const Census& census, const std::vector<Dropped>& pruned) {
  const auto count = [&](Fate fate) { return census.fates[static_cast<std::size_t>(fate)]; };
  std::vector<Dropped>& dropped = loaded.summary.dropped;
  dropped = {{"stop words", count(Fate::kStopWord)},
             {fmt::format("words under {} characters", loaded.corpus.text.min_length),
              count(Fate::kShort)},
             {"numbers", count(Fate::kNumber)},
             {"URLs and addresses", count(Fate::kAddress)},
             {"bits of markup and encoded data", count(Fate::kNoise)}};
  dropped.insert(dropped.end(), pruned.begin(), pruned.end());
  std::erase_if(dropped, [](const Dropped& entry) { return entry.tokens == 0; });
}

void Loader::refuse_empty() const {
  const std::vector<Dropped>& dropped = loaded.summary.dropped;
  if (dropped.empty())
    throw InputError("the documents have no words; check the input and --text-column");
  throw InputError(fmt::format("no word is left after dropping {}; loosen these settings",
                               describe_drops(dropped)));
}

void Loader::for_each_document(const std::function<void(std::span<const WordId>)>& visit) {
  Corpus& corpus = loaded.corpus;
  corpus.documents.offsets.reserve(rows_.size() + 1);
  const auto convert = [&](std::size_t row, std::span<const TermId> terms,
                           std::vector<WordId>& words, int) { find_words(row, terms, words); };
  rows_.for_each_converted(workers_, convert, [&](std::size_t, std::span<const WordId> words) {
    visit(words);
    corpus.documents.offsets.push_back(corpus.documents.offsets.back() + words.size());
  });
}

}  // namespace polya
