// CSV and TSV, as spreadsheets and data frames save them.
#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "corpus/read/csv_layout.hpp"
#include "corpus/read/table.hpp"
#include "corpus/unicode.hpp"

namespace polya {
namespace {

constexpr std::size_t kSampleLines = 2000;
constexpr std::size_t kSampleBytes = 512 << 10;

std::deque<NumberedLine> read_ahead(TextStream& stream) {
  std::deque<NumberedLine> lines;
  std::size_t bytes = 0;
  std::string_view line;
  while (lines.size() < kSampleLines && bytes < kSampleBytes && stream.next_line(line)) {
    lines.push_back({std::string(line), stream.line_number()});
    bytes += line.size();
  }
  return lines;
}

/// The separator that Excel's `sep=;` line names.
std::optional<char> declared_delimiter(std::string_view line) {
  if (line.starts_with('"')) line.remove_prefix(1);
  if (line.size() < 5 || fold(line.substr(0, 4)) != "sep=" || !is_ascii(line[4])) return {};
  return line[4];
}

std::vector<std::string> known_names(const Source& source) {
  std::vector<std::string> names = source.options.text_columns;
  names.insert(names.end(), source.input.text_columns.begin(), source.input.text_columns.end());
  names.emplace_back("text");
  for (std::string& name : names) name = fold(trim(name));
  return names;
}

class CsvRows {
 public:
  CsvRows(const Source& source, std::string delimiters) : stream_(source.stream) {
    std::deque<NumberedLine> lines = read_ahead(stream_);
    if (const auto declared = declared_delimiter(lines.empty() ? "" : lines.front().text)) {
      delimiters = *declared;
      lines.pop_front();
    }
    const CsvLayout layout = find_layout(lines, delimiters, known_names(source));
    while (!lines.empty() && lines.front().number < layout.header_line) lines.pop_front();
    if (layout.titles > 0) {
      source.note(fmt::format("the header of {} is on line {}; what is above it was skipped",
                              stream_.name(), layout.header_line));
    }
    first_column_ = layout.has_index ? 1 : 0;
    records_ = std::make_unique<CsvRecords>(std::move(lines), &stream_, layout.delimiter);
    if (next_record(header_)) name_columns();
  }

  bool next(Row& row) {
    CsvRecord record;
    do {
      if (!next_record(record)) return false;
    } while (!is_document(record));
    if (record.cells.size() < header_.reach() || record.reach() > names_.size()) {
      stream_.fail_at(record.line,
                      fmt::format("this row has {} cells but the header has {}; add the missing "
                                  "cells, or put quotes around text that holds the separator",
                                  record.cells.size(), names_.size()));
    }
    for (std::size_t at = first_column_; at < std::min(names_.size(), record.cells.size()); ++at) {
      if (record.cells[at].empty() && header_.cells[at].empty()) continue;
      row.push_back({.name = names_[at], .value = std::move(record.cells[at])});
    }
    return true;
  }

 private:
  bool next_record(CsvRecord& record) {
    const CsvRecords::Outcome outcome = records_->next(record);
    if (const std::string fault = CsvRecords::fault(outcome); !fault.empty()) {
      stream_.fail_at(record.line, fault);
    }
    return outcome == CsvRecords::Outcome::kRecord;
  }

  /// Empty rows and repeats of the header are not documents. The empty text of a table of one
  /// column is, because it was written out as "".
  bool is_document(const CsvRecord& record) const {
    if (names_.size() == first_column_ + 1) {
      return record.cells.size() == 1 || record.reach() > 0;
    }
    return record.reach() > first_column_ && record.cells != header_.cells;
  }

  void name_columns() {
    if (header_.cells.size() > DocumentTable::kMaxColumns) {
      stream_.fail_at(header_.line, fmt::format("a table can have at most {} columns; remove some",
                                                DocumentTable::kMaxColumns));
    }
    std::set<std::string> taken;
    for (const std::string& cell : header_.cells) {
      std::string name(trim(cell));
      if (name.empty()) name = fmt::format("column_{}", names_.size() + 1);
      while (!taken.insert(fold(name)).second) name += fmt::format("_{}", names_.size() + 1);
      names_.push_back(std::move(name));
    }
  }

  TextStream& stream_;
  std::unique_ptr<CsvRecords> records_;
  CsvRecord header_;
  std::vector<std::string> names_;
  std::size_t first_column_ = 0;
};

Reader read_separated(const Source& source, const char* delimiters) {
  const auto rows = std::make_shared<CsvRows>(source, delimiters);
  return read_table(source, [rows](Row& row) { return rows->next(row); });
}

}  // namespace

Reader read_csv(const Source& source) { return read_separated(source, ",;\t|"); }

Reader read_tsv(const Source& source) { return read_separated(source, "\t,;|"); }

}  // namespace polya
