#include "corpus/stored.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "corpus/unicode.hpp"
#include "polya/error.hpp"
#include "polya/interrupt.hpp"

namespace polya {
namespace {

constexpr std::string_view kNotText = "some of its text is not UTF-8";

std::string read_text(ArchiveReader& archive) {
  std::string text = archive.string();
  archive.require(is_utf8(text), kNotText);
  return text;
}

std::vector<std::string> read_texts(ArchiveReader& archive) {
  std::vector<std::string> texts = archive.strings();
  archive.require(std::ranges::all_of(texts, is_utf8), kNotText);
  return texts;
}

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

DocumentTable read_table(ArchiveReader& archive, std::size_t rows) {
  DocumentTable table(archive.flag());
  const std::vector<std::string> columns = read_texts(archive);
  std::vector<Field> fields;
  for (std::size_t row = 0; row < rows; ++row) {
    if (row % 4096 == 0) check_interrupt();
    const bool continues = archive.flag();
    const std::string excerpt = read_text(archive);
    if (continues) {
      archive.require(table.has_passages() && row > 0, "a passage has no source");
      table.add_passage(excerpt);
      continue;
    }
    const std::string id = read_text(archive);
    fields.clear();
    for (std::size_t left = archive.count(sizeof(std::uint32_t)); left > 0; --left) {
      const auto column = archive.number<std::uint32_t>();
      archive.require(column < columns.size(), "a column is out of range");
      archive.require(fields.size() < DocumentTable::kMaxColumns, "a row has too many fields");
      fields.push_back({columns[column], read_text(archive)});
    }
    table.add(id, fields, excerpt);
  }
  return table;
}

Documents read_documents(ArchiveReader& archive, std::size_t words) {
  Documents documents{.tokens = archive.array<WordId>(), .offsets = archive.array<std::uint64_t>()};
  const auto& offsets = documents.offsets;
  archive.require(std::ranges::all_of(documents.tokens, [&](WordId word) { return word < words; }),
                  "a word is out of range");
  archive.require(!offsets.empty() && offsets.front() == 0 && std::ranges::is_sorted(offsets) &&
                      offsets.back() == documents.tokens.size(),
                  "its documents do not add up to its tokens");
  return documents;
}

}  // namespace

void write_vocabulary(ArchiveWriter& archive, const Vocabulary& vocabulary) {
  archive.strings(vocabulary.words());
}

Vocabulary read_vocabulary(ArchiveReader& archive) {
  std::vector<std::string> words = read_texts(archive);
  try {
    return Vocabulary(std::move(words));
  } catch (const InputError& error) {
    archive.refuse(error.what());
  }
}

void write_text_settings(ArchiveWriter& archive, const TextSettings& text) {
  archive.flag(text.pretokenized);
  archive.flag(text.keep_numbers);
  archive.flag(text.drop_short_hiragana);
  archive.number<std::int32_t>(text.min_length);
  archive.strings(text.languages);
  archive.strings(text.stop_words);
  archive.strings(text.keep_words);
  archive.string(text.stemmer);
  archive.strings(text.phrases);
  archive.number<std::uint64_t>(text.chunk);
  archive.number<std::uint64_t>(text.pruning.min_count);
  archive.number<std::uint64_t>(text.pruning.min_documents);
  archive.number<double>(text.pruning.max_document_share);
  archive.number<std::uint64_t>(text.pruning.max_words);
  archive.strings(text.text_columns);
  archive.string(text.icu_version);
}

TextSettings read_text_settings(ArchiveReader& archive) {
  TextSettings text;
  text.pretokenized = archive.flag();
  text.keep_numbers = archive.flag();
  text.drop_short_hiragana = archive.flag();
  text.min_length = archive.number<std::int32_t>();
  text.languages = read_texts(archive);
  text.stop_words = read_texts(archive);
  text.keep_words = read_texts(archive);
  text.stemmer = read_text(archive);
  text.phrases = read_texts(archive);
  text.chunk = archive.number<std::uint64_t>();
  text.pruning.min_count = archive.number<std::uint64_t>();
  text.pruning.min_documents = archive.number<std::uint64_t>();
  text.pruning.max_document_share = archive.number<double>();
  text.pruning.max_words = archive.number<std::uint64_t>();
  text.text_columns = read_texts(archive);
  text.icu_version = read_text(archive);
  const double share = text.pruning.max_document_share;
  archive.require(text.min_length >= 1 && share > 0 && share <= 1,
                  "a text setting is out of range");
  return text;
}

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

Corpus read_corpus(const std::filesystem::path& file) {
  ArchiveReader archive(file, kCorpusFormat);
  Corpus corpus;
  corpus.text = read_text_settings(archive);
  corpus.vocabulary = read_vocabulary(archive);
  corpus.has_word_order = archive.flag();
  corpus.documents = read_documents(archive, corpus.vocabulary.size());
  for (const std::uint64_t row : archive.array<std::uint64_t>()) {
    const bool rises = corpus.held_out.empty() || row > corpus.held_out.back();
    archive.require(rises && row < corpus.documents.size(), "a held-out row is out of range");
    corpus.held_out.push_back(row);
  }
  corpus.held_out_unknown = archive.number<std::uint64_t>();
  corpus.table = read_table(archive, corpus.documents.size());
  archive.finish();
  return corpus;
}

}  // namespace polya
