// Text as words, as dates and on a terminal. Letters of the first line switch options on.
#include <algorithm>
#include <array>
#include <sstream>

#include "corpus/unicode.hpp"
#include "fuzz.hpp"
#include "polya/encoder.hpp"
#include "polya/load.hpp"
#include "report/metadata_column.hpp"
#include "report/terminal.hpp"

namespace polya {
namespace {

using Strings = std::vector<std::string>;

void read_as_dates(const Strings& lines) {
  DocumentTable table;
  for (const std::string& line : lines) table.add("id", std::array{Field{"when", line}});
  const MetadataColumn column(table, 0, DateOrder::kUnknown);
  const Grouping grouping = column.group(column.usual_period());
  expect(grouping.group_of_source.size() == lines.size(), "every document has a group");
}

void print(const Strings& lines) {
  TextTable table({{"text"}});
  for (const std::string& line : lines) table.add_row({line});
  std::ostringstream out;
  table.print(out, {.width = 20});
  expect(is_utf8(out.str()) && out.str().find('\x1b') == std::string::npos, "a table is plain");
}

TextOptions options_for(std::string_view letters, const Strings& lines) {
  const auto has = [&](char letter) { return letters.find(letter) != std::string_view::npos; };
  TextOptions options{.builtin_stop_words = has('b'),
                      .keep_numbers = has('n'),
                      .stem = has('s'),
                      .find_phrases = has('f'),
                      .chunk = has('c') ? 3U : 0U};
  if (!has('a')) options.languages = {has('r') ? "fr" : (has('t') ? "tr" : "en")};
  if (has('k')) options.keep_words = {lines.front(), "c++"};
  if (has('p')) options.phrases = {lines.back(), "new york"};
  return options;
}

void read_as_words(const Strings& lines, const TextOptions& options) {
  const Corpus corpus = load_corpus(*from_texts(lines), {.text = options, .threads = 1}).corpus;
  expect(std::ranges::all_of(corpus.vocabulary.words(), is_utf8), "words are UTF-8");
  for (std::size_t row = 0; row < corpus.table.size(); ++row) {
    expect(is_utf8(corpus.table.excerpt(row)), "openings are UTF-8");
  }
  Encoder encoder(corpus.text, corpus.vocabulary);
  for (const std::string& line : lines) {
    for (const WordSpan& span : encoder.locate(line)) {
      expect(span.begin < span.end && span.end <= line.size(), "a word lies in its text");
    }
  }
  const Documents again = encoder.read_all(*from_texts(lines)).documents;
  expect(again.tokens == corpus.documents.tokens && again.offsets == corpus.documents.offsets,
         "new text is treated as the training text was");
}

}  // namespace
}  // namespace polya

void fuzz(std::string_view data) {
  const std::string_view letters = take_heading(data);
  polya::Strings lines;
  do {
    lines.emplace_back(take_heading(data));
  } while (!data.empty());
  if (letters == "print") return polya::print(lines);
  for (std::string& line : lines) line = polya::to_valid_utf8(line);
  if (letters == "dates") return polya::read_as_dates(lines);
  polya::read_as_words(lines, polya::options_for(letters, lines));
}
