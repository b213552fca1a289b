#include "polya/encoder.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "corpus/held_batches.hpp"
#include "corpus/read/text_stream.hpp"
#include "corpus/scanner.hpp"
#include "corpus/unicode.hpp"
#include "corpus/words/lexicon.hpp"
#include "polya/error.hpp"

namespace polya {
namespace {

constexpr std::size_t kMaxUnknownTerms = 100'000;

/// The terms met so far and the words they stand for. It is thrown away once it has grown large, so
/// that an endless stream needs bounded memory.
class Memory {
 public:
  Memory(const TextSettings& text, const Vocabulary& vocabulary, bool verbatim, bool with_phrases,
         int workers)
      : tokenizer(text, {.verbatim = verbatim, .punctuation = !text.phrases.empty()}, terms,
                  workers),
        lexicon_(text, terms, with_phrases) {
    for (WordId word = 0; word < vocabulary.size(); ++word) {
      const KeyId key = lexicon_.key_of(vocabulary[word]);
      word_of_key_.resize(lexicon_.keys().size(), kNoWord);
      word_of_key_[key] = std::min(word_of_key_[key], word);
    }
  }

  /// The `listed` words of an input's own vocabulary would only have to be learned again.
  bool is_full(std::size_t listed) const {
    return terms.size() > 2 * word_of_key_.size() + listed + kMaxUnknownTerms;
  }

  /// Calls `keep(word, first, count)` for each known word, and returns the number of unknown ones.
  template <typename Keep>
  std::uint64_t apply(std::span<const TermId> row, Keep keep) {
    lexicon_.catch_up();
    std::uint64_t unknown = 0;
    lexicon_.for_each(row, [&](KeyId key, Fate fate, std::size_t first, std::size_t count) {
      if (fate != Fate::kKept) return;
      if (const auto word = word_of(key)) {
        keep(*word, first, count);
      } else {
        ++unknown;
      }
    });
    return unknown;
  }

  std::optional<WordId> find(std::string_view spelled) { return word_of(lexicon_.key_of(spelled)); }

  StringTable terms{kFirstWord};
  Tokenizer tokenizer;

 private:
  std::optional<WordId> word_of(KeyId key) const {
    if (key >= word_of_key_.size() || word_of_key_[key] == kNoWord) return std::nullopt;
    return word_of_key_[key];
  }

  Lexicon lexicon_;
  std::vector<WordId> word_of_key_;
};

}  // namespace

class Encoder::State {
 public:
  State(TextSettings settings, const Vocabulary& words, int threads)
      : text(std::move(settings)), vocabulary(words), workers(threads) {}

  /// The memory for one kind of input, and whether it is new.
  std::pair<Memory&, bool> memory(InputKind kind, std::size_t listed = 0) {
    std::unique_ptr<Memory>& memory = memories_[kind];
    const bool renew = !memory || memory->is_full(listed);
    if (renew) {
      memory.reset();
      memory = std::make_unique<Memory>(text, vocabulary, is_verbatim(kind, text),
                                        has_running_text(kind), workers.size());
    }
    return {*memory, renew};
  }

  /// Adds each batch's rows to `batch`, and then calls `after`.
  void read(Input& input, Batch& batch, const std::function<void()>& after) {
    input.text_columns = text.text_columns;
    Scanner scanner(input, text, workers);
    batch.table = DocumentTable(scanner.has_passages());
    while (true) {
      const auto [known, renewed] = memory(input.kind, input.vocabulary.size());
      if (renewed) scanner.forget_terms();
      const std::span<const ScannedRow> rows = scanner.next_batch(known.tokenizer, known.terms);
      if (rows.empty()) return;
      std::vector<WordId>& tokens = batch.documents.tokens;
      for (const ScannedRow& row : rows) {
        batch.unknown.push_back(
            known.apply(row.terms, [&](WordId word, auto...) { tokens.push_back(word); }));
        batch.documents.offsets.push_back(tokens.size());
        row.add_to(batch.table);
      }
      after();
    }
  }

  const TextSettings text;
  const Vocabulary vocabulary;
  const Workers workers;

 private:
  std::map<InputKind, std::unique_ptr<Memory>> memories_;
};

Encoder::Encoder(const TextSettings& text, const Vocabulary& vocabulary, int threads)
    : state_(std::make_unique<State>(text, vocabulary, threads)) {}

Encoder::~Encoder() = default;
Encoder::Encoder(Encoder&&) noexcept = default;
Encoder& Encoder::operator=(Encoder&&) noexcept = default;

void Encoder::stream(Input& input, const std::function<void(Batch&)>& visit) {
  Batch batch;
  state_->read(input, batch, [&] {
    Batch next{.table = batch.table.without_rows()};
    visit(batch);
    batch = std::move(next);
  });
}

void Encoder::stream_as_table(Input& input, const std::function<void(Batch&)>& visit) {
  HeldBatches held;
  stream(input, [&](Batch& batch) { input.same_fields ? visit(batch) : held.add(batch); });
  held.for_each(visit);
}

Batch Encoder::read_all(Input& input) {
  Batch batch;
  state_->read(input, batch, [] {});
  return batch;
}

std::vector<WordSpan> Encoder::locate(std::string_view text) {
  if (text.size() > kMaxDocumentBytes || !is_utf8(text)) {
    throw InputError("a text must be UTF-8 and at most 256 MB");
  }
  Memory& known = state_->memory(InputKind::kText).first;
  TermList list;
  known.tokenizer.split(text, 0, /*with_places=*/true, list);
  std::vector<WordSpan> spans;
  known.apply(list.terms, [&](WordId word, std::size_t first, std::size_t count) {
    spans.push_back({list.places[first].begin, list.places[first + count - 1].end, word});
  });
  return spans;
}

std::vector<WordId> Encoder::encode(std::string_view text) {
  std::vector<WordId> words;
  for (const WordSpan& span : locate(text)) words.push_back(span.word);
  return words;
}

std::optional<WordId> Encoder::find(std::string_view typed) {
  typed = trim(typed);
  if (const auto exact = state_->vocabulary.find(typed)) return exact;
  const std::vector<WordSpan> spans = locate(typed);
  if (spans.size() == 1 && spans[0].end - spans[0].begin == typed.size()) return spans[0].word;
  std::string spelled = fold(typed);
  std::ranges::replace(spelled, ' ', '_');
  return state_->memory(InputKind::kText).first.find(spelled);
}

}  // namespace polya
