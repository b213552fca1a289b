#include "polya/export.hpp"

#include <algorithm>
#include <limits>
#include <string>
#include <vector>

#include "polya/infer.hpp"
#include "polya/topics.hpp"
#include "report/columns.hpp"
#include "report/table_writer.hpp"

namespace polya {
namespace {

void write_top_words(std::ostream& out, const Model& model, const ExportOptions& options) {
  const auto words = std::min<std::size_t>(options.top, std::numeric_limits<int>::max());
  const auto best = top_words(model, {.words = static_cast<int>(words)});
  TableWriter table(out, {"topic", "rank", "word", "probability"}, options.table);
  for (std::size_t topic = 0; topic < best.size(); ++topic) {
    std::size_t rank = 0;
    for (const RankedWord& entry : best[topic]) {
      table.integer(topic).integer(++rank);
      table.text(model.vocabulary[entry.word]).number(entry.probability);
    }
  }
  table.finish();
}

}  // namespace

void write_topic_words(std::ostream& out, const Model& model, const ExportOptions& options) {
  if (options.top > 0) return write_top_words(out, model, options);
  std::vector<std::string> header{"word"};
  add_topic_columns(header, model.topics());
  TableWriter table(out, header, options.table, options.threads);
  const TopicWords phi(model);
  std::vector<double> row(model.topics());
  for (WordId word = 0; word < phi.words(); ++word) {
    phi.probabilities(word, row);
    table.text(model.vocabulary[word]).numbers(row);
  }
  table.finish();
}

void write_doc_topics(std::ostream& out, const Model& model, const Corpus& corpus,
                      const ExportOptions& options) {
  DocTopicsWriter writer(out, model.topics(), corpus.table, options, !corpus.held_out.empty());
  const auto write_row = [&](std::size_t document, std::span<const double> shares) {
    writer.write(corpus.table, document, corpus.documents[document].size(), shares,
                 std::ranges::binary_search(corpus.held_out, document));
  };
  Inferencer(model).for_each(corpus.documents, write_row, options.threads);
  writer.finish();
}

}  // namespace polya
