#include "corpus/stored.hpp"

#include <algorithm>
#include <utility>

#include "corpus/unicode.hpp"
#include "polya/error.hpp"

namespace polya {
namespace {

constexpr std::string_view kNotText = "some of its text is not UTF-8";

}  // namespace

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

}  // namespace polya
