#include <algorithm>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "polya/export.hpp"
#include "report/columns.hpp"
#include "report/mixture.hpp"
#include "report/selection.hpp"
#include "report/table_writer.hpp"

namespace polya {

/// Holds each row back until the next begins, so that passages can be added to it.
class DocTopicsWriter::Rows {
 public:
  Rows(std::ostream& out, std::size_t topics, const DocumentTable& first,
       const ExportOptions& options, bool flag_held_out)
      : top_(options.top),
        sum_passages_(options.by_source && first.has_passages()),
        flag_held_out_(flag_held_out),
        first_column_(sum_passages_ ? 1 : 0),  // The passage's number.
        metadata_(first.columns().size() - first_column_),
        table_(out, header(topics, first), options.table, options.threads) {
    for (std::size_t c = 0; c < metadata_.size(); ++c)
      place_of_[first.columns()[first_column_ + c]] = c;
  }

  void add(const DocumentTable& table, std::size_t document, std::size_t tokens,
           std::span<const double> shares, bool held_out) {
    if (sum_passages_ && !mixture_.shares.empty() && table.passage(document) > 1) {
      return mixture_.add(tokens, shares);
    }
    write_pending();
    id_ = table.id(document);
    mixture_.add(tokens, shares);
    held_out_ = held_out;
    std::ranges::fill(metadata_, "");
    if (table.has_passages() && !sum_passages_) metadata_[0] = table.value(document, 0);
    for (Field& field : table.fields(document)) {
      const auto place = place_of_.find(field.name);
      if (place != place_of_.end()) metadata_[place->second] = std::move(field.value);
    }
  }

  void finish() {
    write_pending();
    table_.finish();
  }

 private:
  std::vector<std::string> header(std::size_t topics, const DocumentTable& first) const {
    std::vector<std::string> names{"id", "tokens"};
    if (top_ > 0) {
      names.insert(names.end(), {"rank", "topic", "share"});
    } else {
      add_topic_columns(names, topics);
    }
    if (flag_held_out_) names.emplace_back("held_out");
    add_metadata_columns(names, std::span(first.columns()).subspan(first_column_));
    return names;
  }

  void write_pending() {
    if (mixture_.shares.empty()) return;
    if (top_ == 0) {
      table_.text(id_).integer(mixture_.tokens).numbers(mixture_.shares);
      write_metadata();
    } else {
      for (std::size_t rank = 0; const auto& [topic, share] : largest(mixture_.shares, top_)) {
        table_.text(id_).integer(mixture_.tokens).integer(++rank).integer(topic).number(share);
        write_metadata();
      }
    }
    mixture_.tokens = 0;
    mixture_.shares.clear();
  }

  void write_metadata() {
    if (flag_held_out_) table_.integer(held_out_ ? 1 : 0);
    for (const std::string& value : metadata_) table_.text(value);
  }

  std::size_t top_;
  bool sum_passages_;
  bool flag_held_out_;
  std::size_t first_column_;
  std::map<std::string, std::size_t> place_of_;  ///< Each column's, in metadata_.

  std::string id_;
  Mixture mixture_;  ///< Empty when no row is pending.
  bool held_out_ = false;
  std::vector<std::string> metadata_;

  TableWriter table_;
};

DocTopicsWriter::DocTopicsWriter(std::ostream& out, std::size_t topics, const DocumentTable& first,
                                 const ExportOptions& options, bool flag_held_out)
    : rows_(std::make_unique<Rows>(out, topics, first, options, flag_held_out)) {}

DocTopicsWriter::~DocTopicsWriter() = default;

void DocTopicsWriter::write(const DocumentTable& table, std::size_t document, std::size_t tokens,
                            std::span<const double> shares, bool held_out) {
  rows_->add(table, document, tokens, shares, held_out);
}

void DocTopicsWriter::finish() { rows_->finish(); }

}  // namespace polya
