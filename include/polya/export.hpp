// A model's numbers as tables for other tools. Rows are streamed; docs/exports.md lists the
// columns.
#pragma once

#include <cstddef>
#include <iosfwd>
#include <memory>
#include <span>

#include "polya/corpus.hpp"
#include "polya/model.hpp"
#include "polya/table_format.hpp"

namespace polya {

struct ExportOptions {
  TableOptions table;
  std::size_t top = 0;     ///< Only this many of the largest entries, one a row; 0 for them all.
  bool by_source = false;  ///< One row for all the passages of a source, weighted by their tokens.
  int threads = 0;         ///< 0 means every usable core.
};

/// phi: word,topic_0,... or, with `top`, topic,rank,word,probability.
void write_topic_words(std::ostream& out, const Model& model, const ExportOptions& options = {});

/// theta, for a corpus that has the model's vocabulary.
void write_doc_topics(std::ostream& out, const Model& model, const Corpus& corpus,
                      const ExportOptions& options = {});

/// Writes id,tokens,topic_0,... or, with `top`, id,tokens,rank,topic,share; then the metadata.
class DocTopicsWriter {
 public:
  /// The header has the metadata columns of `first`.
  DocTopicsWriter(std::ostream& out, std::size_t topics, const DocumentTable& first,
                  const ExportOptions& options = {}, bool flag_held_out = false);
  ~DocTopicsWriter();

  /// Rows may come from many tables, which all begin with the columns of the first.
  void write(const DocumentTable& table, std::size_t document, std::size_t tokens,
             std::span<const double> shares, bool held_out = false);

  void finish();

 private:
  class Rows;
  std::unique_ptr<Rows> rows_;
};

}  // namespace polya
