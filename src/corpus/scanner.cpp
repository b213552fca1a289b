#include "corpus/scanner.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <algorithm>
#include <utility>

#include "corpus/unicode.hpp"
#include "polya/error.hpp"
#include "polya/interrupt.hpp"

namespace polya {
namespace {

constexpr double kBatchBytes = 2 << 20;
constexpr std::size_t kTasksPerWorker = 8;
constexpr double kMaxDocumentTokens = 100'000'000;

double count_tokens(const Record& record) {
  double tokens = 0;
  for (const WordCount& entry : record.counts) tokens += entry.count;
  return tokens;
}

/// About the memory that a record and its terms take.
double weigh(const Record& record) {
  std::size_t bytes = sizeof(Record) + record.text.size() + record.words.size() * sizeof(WordId) +
                      record.tokens.size() * sizeof(std::string) +
                      record.counts.size() * sizeof(WordCount);
  for (const Field& field : record.fields) bytes += sizeof(Field) + field.value.size();
  return static_cast<double>(bytes) + count_tokens(record) * sizeof(TermId);
}

bool is_word(TermId term) { return term >= kFirstWord; }

}  // namespace

void ScannedRow::add_to(DocumentTable& table, std::string_view excerpt) const {
  if (source == nullptr) {
    table.add_passage(excerpt);
  } else {
    table.add(source->id, source->fields, excerpt);
  }
}

std::uint64_t hash_bytes(std::span<const std::byte> bytes) {
  return bytes.empty() ? 0 : XXH3_64bits(bytes.data(), bytes.size());
}

Scanner::Scanner(Input& input, const TextSettings& settings, const Workers& workers)
    : input_(input), workers_(workers), chunk_(has_running_text(input.kind) ? settings.chunk : 0) {}

bool Scanner::has_passages() const {
  return chunk_ > 0 || (input_.imported() != nullptr && input_.imported()->table.has_passages());
}

void Scanner::read_ahead() {
  ahead_ = std::exchange(held_, {});
  double bytes = 0;
  while (!ended_) {
    Item item;
    ended_ = !input_.next(item.record);
    if (ended_) return;
    Record& record = item.record;
    if (record.id.empty()) record.id = std::to_string(input_.first_number + sources_);
    if (!record.continues) ++sources_;
    if (count_tokens(record) > kMaxDocumentTokens) {
      throw InputError(fmt::format("document {} has more than {} tokens; split it", record.id,
                                   static_cast<int>(kMaxDocumentTokens)));
    }
    if (bytes > kBatchBytes && !record.continues) {
      held_.push_back(std::move(item));
      return;
    }
    bytes += weigh(record);
    ahead_.push_back(std::move(item));
  }
}

void Scanner::find_terms(Item& item, Tokenizer& tokenizer, int worker) const {
  Record& record = item.record;
  std::vector<TermId>& terms = item.list.terms;
  if (has_running_text(input_.kind)) {
    terms.reserve(record.text.size() / 5);
    tokenizer.split(record.text, worker, chunk_ > 0 && record.tokens.empty(), item.list);
    tokenizer.take(record.tokens, item.list);
  } else {
    // Sorted, so that every format gives the same corpus.
    std::ranges::sort(record.counts, {}, &WordCount::word);
    for (const auto& [word, count] : record.counts) {
      terms.insert(terms.end(), static_cast<std::size_t>(count), listed_terms_[word]);
    }
    for (const WordId word : record.words) terms.push_back(listed_terms_[word]);
  }
  const bool is_prose = input_.kind == InputKind::kText;
  item.hash = hash_bytes(is_prose ? std::as_bytes(std::span(trim(record.text)))
                                  : std::as_bytes(std::span(terms)));
}

// A document of n words makes ceil(n / chunk) passages of even length, so that none is a scrap.
void Scanner::cut(const Item& item) {
  const std::span terms(item.list.terms);
  const std::string_view text = item.record.text;
  const std::size_t words = chunk_ > 0 ? std::ranges::count_if(terms, is_word) : 0;
  const std::size_t passages = words > 0 ? (words - 1) / chunk_ + 1 : 1;
  const Record* source = item.record.continues ? nullptr : &item.record;
  std::size_t begin = 0;
  std::size_t text_begin = 0;
  for (std::size_t passage = 1, end = 0, seen = 0; passage < passages; ++passage) {
    for (; !is_word(terms[end]) || seen < words * passage / passages; ++end) {
      seen += is_word(terms[end]) ? 1 : 0;
    }
    const std::size_t text_end = item.list.places.empty() ? 0 : item.list.places[end].begin;
    rows_.push_back({std::exchange(source, nullptr), terms.subspan(begin, end - begin),
                     text.substr(text_begin, text_end - text_begin), item.hash});
    begin = end;
    text_begin = text_end;
  }
  rows_.push_back({source, terms.subspan(begin), text.substr(text_begin), item.hash});
}

void Scanner::scan(Tokenizer& tokenizer, StringTable& terms,
                   const std::function<void()>& meanwhile) {
  check_interrupt();
  while (listed_terms_.size() < input_.vocabulary.size()) {
    listed_terms_.push_back(terms.add(input_.vocabulary[listed_terms_.size()]));
  }
  batch_.clear();
  if (ahead_.empty()) read_ahead();
  batch_.swap(ahead_);
  // Task 0 reads the next batch while others find the terms of this one. The caller's is half way
  // along, where a second thread starts.
  const bool overlap = input_.any_thread && workers_.size() > 1 && !ended_;
  const std::size_t parts = std::min(batch_.size(), kTasksPerWorker * workers_.size());
  const std::size_t middle = 1 + parts / 2;
  workers_.for_each(2 + parts, [&](std::size_t task, int worker) {
    if (task == 0 && overlap) read_ahead();
    if (task == middle) meanwhile();
    if (task == 0 || task == middle) return;
    const std::size_t part = task - (task < middle ? 1 : 2);
    for (auto at = batch_.size() * part / parts; at < batch_.size() * (part + 1) / parts; ++at) {
      find_terms(batch_[at], tokenizer, worker);
    }
  });
  tokenizer.share_memory();
  rows_.clear();
  for (const Item& item : batch_) cut(item);
}

std::span<const ScannedRow> Scanner::next_batch(Tokenizer& tokenizer, StringTable& terms) {
  scan(tokenizer, terms, [] {});
  return rows_;
}

void Scanner::read_all(Tokenizer& tokenizer, StringTable& terms,
                       const std::function<void(const ScannedRow&)>& use) {
  do {
    std::vector<Item> items = std::exchange(batch_, {});
    const std::vector<ScannedRow> rows = std::exchange(rows_, {});
    scan(tokenizer, terms, [&] {
      std::ranges::for_each(rows, use);
      items.clear();
    });
  } while (!rows_.empty());
}

}  // namespace polya
