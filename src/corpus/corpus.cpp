#include "polya/corpus.hpp"

#include <string>
#include <utility>

namespace polya {

void append(Corpus& corpus, const Corpus& more) {
  std::vector<std::string> words = corpus.vocabulary.words();
  std::vector<WordId> renumbered;
  for (const std::string& word : more.vocabulary.words()) {
    renumbered.push_back(corpus.vocabulary.find(word).value_or(words.size()));
    if (renumbered.back() == words.size()) words.push_back(word);
  }
  corpus.vocabulary = Vocabulary(std::move(words));
  corpus.has_word_order = corpus.has_word_order && more.has_word_order;
  Documents& documents = corpus.documents;
  for (const std::size_t row : more.held_out) corpus.held_out.push_back(documents.size() + row);
  corpus.held_out_unknown += more.held_out_unknown;
  documents.tokens.reserve(documents.tokens.size() + more.documents.tokens.size());
  for (std::size_t row = 0; row < more.documents.size(); ++row) {
    for (const WordId word : more.documents[row]) documents.tokens.push_back(renumbered[word]);
    documents.offsets.push_back(documents.tokens.size());
  }
  const DocumentTable& table = more.table;
  for (std::size_t row = 0; row < table.size(); ++row) {
    if (table.passage(row) > 1 && corpus.table.has_passages()) {
      corpus.table.add_passage(table.excerpt(row));
    } else {
      corpus.table.add(table.id(row), table.fields(row), table.excerpt(row));
    }
  }
}

}  // namespace polya
