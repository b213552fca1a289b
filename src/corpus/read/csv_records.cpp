#include "corpus/read/csv_records.hpp"

#include <csv.h>
#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <new>
#include <utility>

#include "corpus/unicode.hpp"

namespace polya {

std::size_t CsvRecord::reach() const {
  std::size_t size = cells.size();
  while (size > 0 && trim(cells[size - 1]).empty()) --size;
  return size;
}

std::string CsvRecords::fault(Outcome outcome) {
  if (outcome == Outcome::kBadQuote) {
    return "a quote in this row is not closed, or the file is cut off; close it, and write a quote "
           "within quoted text twice";
  }
  if (outcome == Outcome::kTooLong) {
    return fmt::format("a row can be at most {} MB; split it, or close its quote",
                       kMaxDocumentBytes >> 20);
  }
  if (outcome != Outcome::kTooWide) return {};
  return fmt::format("this row has more than {} cells; check the format and the quotes", kMaxCells);
}

CsvRecords::CsvRecords(std::deque<NumberedLine> lines, TextStream* rest, char delimiter)
    : lines_(std::move(lines)),
      rest_(rest),
      delimiter_(delimiter),
      parser_(std::make_unique<csv_parser>()) {
  csv_init(parser_.get(), 0);
  csv_set_delim(parser_.get(), delimiter);
  csv_set_blk_size(parser_.get(), 1 << 18);
  csv_set_space_func(parser_.get(), [](unsigned char c) { return c == ' ' || c == '\r' ? 1 : 0; });
  csv_set_term_func(parser_.get(), [](unsigned char c) { return c == '\n' ? 1 : 0; });
}

CsvRecords::~CsvRecords() { csv_free(parser_.get()); }

bool CsvRecords::take_line(NumberedLine& line) {
  if (!lines_.empty()) {
    line = std::move(lines_.front());
    lines_.pop_front();
    return true;
  }
  std::string_view text;
  if (rest_ == nullptr || !rest_->next_line(text)) return false;
  line = {std::string(text), rest_->line_number()};
  return true;
}

void CsvRecords::restart(bool strict) {
  csv_fini(parser_.get(), nullptr, nullptr, nullptr);
  csv_set_opts(parser_.get(), strict ? CSV_STRICT : 0);
  cells_.clear();
  ended_ = false;
}

CsvRecords::Fed CsvRecords::feed(std::string_view line) {
  const auto on_cell = [](void* text, std::size_t size, void* self) {
    std::vector<std::string>& cells = static_cast<CsvRecords*>(self)->cells_;
    if (cells.size() <= kMaxCells) cells.emplace_back(static_cast<const char*>(text), size);
  };
  const auto on_end = [](int /*terminator*/, void* self) {
    static_cast<CsvRecords*>(self)->ended_ = true;
  };
  for (const std::string_view part : {line, std::string_view("\n")}) {
    if (csv_parse(parser_.get(), part.data(), part.size(), on_cell, on_end, this) < part.size()) {
      if (csv_error(parser_.get()) != CSV_EPARSE) throw std::bad_alloc();
      return Fed::kRefused;
    }
  }
  return ended_ ? Fed::kEnded : Fed::kOpen;
}

// Typed files have stray quotes, as in `5" disk`, and most tab-separated ones use no quoting at
// all. Either is read as a record of one line, so that no quote can swallow the rows after it.
bool CsvRecords::reread_loosely(std::vector<NumberedLine>& taken) {
  restart(/*strict=*/false);
  if (delimiter_ != '\t') return taken.size() == 1 && feed(taken.front().text) == Fed::kEnded;
  csv_set_quote(parser_.get(), '\0');
  const Fed fed = feed(taken.front().text);
  csv_set_quote(parser_.get(), CSV_QUOTE);
  lines_.insert(lines_.begin(), std::make_move_iterator(taken.begin() + 1),
                std::make_move_iterator(taken.end()));
  return fed == Fed::kEnded;
}

CsvRecords::Outcome CsvRecords::next(CsvRecord& record) {
  restart(/*strict=*/true);
  std::vector<NumberedLine> taken;
  std::size_t bytes = 0;
  Fed fed = Fed::kOpen;
  for (NumberedLine line; fed == Fed::kOpen && bytes <= kMaxDocumentBytes && take_line(line);) {
    if (taken.empty() && line.text.find_first_not_of(" \r") == std::string::npos) continue;
    fed = feed(line.text);
    bytes += line.text.size() + sizeof(line);
    taken.push_back(std::exchange(line, {}));
  }
  if (taken.empty()) return Outcome::kEnd;
  record.line = taken.front().number;
  if (fed != Fed::kEnded && !reread_loosely(taken)) {
    return bytes > kMaxDocumentBytes ? Outcome::kTooLong : Outcome::kBadQuote;
  }
  if (cells_.size() > kMaxCells) return Outcome::kTooWide;
  record.cells = std::exchange(cells_, {});
  return Outcome::kRecord;
}

}  // namespace polya
