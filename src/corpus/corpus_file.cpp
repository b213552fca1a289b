#include "corpus/corpus_file.hpp"

#include <algorithm>
#include <map>

#include "corpus/stored.hpp"
#include "polya/interrupt.hpp"

namespace polya {
namespace {

constexpr std::size_t kRowsAhead = 4096;
constexpr std::uint64_t kTokensAhead = 1 << 16;
constexpr std::string_view kBadOffsets = "its documents do not add up to its tokens";

void write_table(ArchiveWriter& archive, const DocumentTable& table) {
  std::map<std::string_view, std::uint32_t> numbers;
  for (const std::string& name : table.columns()) numbers.emplace(name, numbers.size());
  archive.flag(table.has_passages());
  archive.strings(table.columns());
  for (std::size_t row = 0; row < table.size(); ++row) {
    const bool continues = table.passage(row) > 1;
    archive.flag(continues);
    archive.string(table.excerpt(row));
    if (continues) continue;
    archive.string(table.id(row));
    const std::vector<Field> fields = table.fields(row);
    archive.number<std::uint64_t>(fields.size());
    for (const Field& field : fields) {
      archive.number<std::uint32_t>(numbers.at(field.name));
      archive.string(field.value);
    }
  }
}

}  // namespace

void write_corpus(ArchiveWriter& archive, const Corpus& corpus, std::uint64_t tokens,
                  const std::function<void()>& write_tokens) {
  write_text_settings(archive, corpus.text);
  write_vocabulary(archive, corpus.vocabulary);
  archive.flag(corpus.has_word_order);
  archive.number<std::uint64_t>(tokens);
  write_tokens();
  archive.array<std::uint64_t>(corpus.documents.offsets);
  archive.array<std::uint64_t>(
      std::vector<std::uint64_t>(corpus.held_out.begin(), corpus.held_out.end()));
  archive.number<std::uint64_t>(corpus.held_out_unknown);
  if (corpus.table.size() == corpus.documents.size()) {
    write_table(archive, corpus.table);
  } else {  // A corpus that a program put together need not have a table.
    DocumentTable numbered;
    while (numbered.size() < corpus.documents.size()) {
      numbered.add(std::to_string(numbered.size() + 1));
    }
    write_table(archive, numbered);
  }
  archive.commit();
}

void save_corpus(const Corpus& corpus, const std::filesystem::path& file) {
  ArchiveWriter archive(file, kCorpusFormat);
  const std::span tokens(corpus.documents.tokens);
  write_corpus(archive, corpus, tokens.size(), [&] { archive.bytes(std::as_bytes(tokens)); });
}

CorpusFile::CorpusFile(const std::filesystem::path& file) : archive_(file, kCorpusFormat) {
  head_.text = read_text_settings(archive_);
  head_.vocabulary = read_vocabulary(archive_);
  head_.has_word_order = archive_.flag();
  tokens_ = skip_array(sizeof(WordId));
  offsets_ = skip_array(sizeof(std::uint64_t));
  held_out_ = skip_array(sizeof(std::uint64_t));
  held_out_unknown_ = archive_.number<std::uint64_t>();
  head_.table = DocumentTable(archive_.flag());
  columns_ = read_texts(archive_);
  archive_.require(offsets_.size > 0 && read_offsets(0, 1).front() == 0 &&
                       read_offsets(offsets_.size - 1, 1).front() == tokens_.size,
                   kBadOffsets);
}

CorpusFile::Place CorpusFile::skip_array(std::size_t item_bytes) {
  const Place array{archive_.count(item_bytes), archive_.position()};
  archive_.skip(array.size * item_bytes);
  return array;
}

std::vector<std::uint64_t> CorpusFile::read_numbers(Place array, std::uint64_t first,
                                                    std::size_t most) const {
  std::vector<std::uint64_t> numbers(std::min<std::uint64_t>(most, array.size - first));
  archive_.bytes_at(array.position + first * sizeof(std::uint64_t),
                    std::as_writable_bytes(std::span(numbers)));
  return numbers;
}

std::vector<std::uint64_t> CorpusFile::read_offsets(std::size_t first, std::size_t most) const {
  std::vector<std::uint64_t> offsets = read_numbers(offsets_, first, most);
  archive_.require(std::ranges::is_sorted(offsets) && offsets.back() <= tokens_.size, kBadOffsets);
  return offsets;
}

Corpus CorpusFile::read_outline() const {
  Corpus corpus = head_;
  corpus.documents.offsets = read_offsets(0, offsets_.size);
  for (const std::uint64_t row : read_numbers(held_out_, 0, held_out_.size)) {
    const bool rises = corpus.held_out.empty() || row > corpus.held_out.back();
    archive_.require(rises && row < corpus.documents.size(), "a held-out row is out of range");
    corpus.held_out.push_back(row);
  }
  corpus.held_out_unknown = held_out_unknown_;
  return corpus;
}

void CorpusFile::read_tokens(std::uint64_t first, std::span<WordId> words) const {
  archive_.bytes_at(tokens_.position + first * sizeof(WordId), std::as_writable_bytes(words));
  const std::size_t vocabulary = head_.vocabulary.size();
  archive_.require(std::ranges::all_of(words, [&](WordId word) { return word < vocabulary; }),
                   "a word is out of range");
}

bool CorpusFile::next_row(Record& record) {
  if (rows_read_ + 1 == offsets_.size) {
    archive_.finish();
    return false;
  }
  if (rows_read_++ % kRowsAhead == 0) check_interrupt();
  record.continues = archive_.flag();
  record.text = read_text(archive_);
  if (record.continues) {
    archive_.require(head_.table.has_passages() && rows_read_ > 1, "a passage has no source");
    return true;
  }
  record.id = read_text(archive_);
  record.fields.clear();
  for (std::size_t left = archive_.count(sizeof(std::uint32_t)); left > 0; --left) {
    const auto column = archive_.number<std::uint32_t>();
    archive_.require(column < columns_.size(), "a column is out of range");
    archive_.require(record.fields.size() < DocumentTable::kMaxColumns,
                     "a row has too many fields");
    record.fields.push_back({columns_[column], read_text(archive_)});
  }
  return true;
}

void CorpusFile::read_ahead() {
  first_ahead_ = rows_read_ - 1;
  std::vector<std::uint64_t>& offsets = ahead_.offsets = read_offsets(first_ahead_, kRowsAhead);
  const std::uint64_t first = offsets.front();
  offsets.erase(std::upper_bound(offsets.begin() + 2, offsets.end(), first + kTokensAhead),
                offsets.end());
  for (std::uint64_t& offset : offsets) offset -= first;
  ahead_.tokens.resize(offsets.back());
  read_tokens(first, ahead_.tokens);
}

std::span<const WordId> CorpusFile::next_words() {
  if (rows_read_ > first_ahead_ + ahead_.size()) read_ahead();
  return ahead_[rows_read_ - 1 - first_ahead_];
}

Corpus read_corpus(const std::filesystem::path& file) {
  CorpusFile stored(file);
  Corpus corpus = stored.read_outline();
  corpus.documents.tokens.resize(stored.tokens());
  stored.read_tokens(0, corpus.documents.tokens);
  for (Record row; stored.next_row(row);) {
    if (row.continues) {
      corpus.table.add_passage(row.text);
    } else {
      corpus.table.add(row.id, row.fields, row.text);
    }
  }
  return corpus;
}

}  // namespace polya
