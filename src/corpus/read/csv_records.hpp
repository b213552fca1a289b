// Splitting the lines of a table in cells.
#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "corpus/read/text_stream.hpp"

struct csv_parser;

namespace polya {

struct NumberedLine {
  std::string text;
  std::size_t number = 0;
};

struct CsvRecord {
  std::vector<std::string> cells;
  std::size_t line = 0;  ///< Where it starts.

  /// The number of cells up to the last that is not empty.
  std::size_t reach() const;
};

/// The records of some lines that were read ahead, and then of `rest` if it is not null.
class CsvRecords {
 public:
  enum class Outcome { kRecord, kEnd, kBadQuote, kTooLong, kTooWide };

  /// Far more than a table may have, as empty cells at the end of a row do no harm.
  static constexpr std::size_t kMaxCells = 100'000;

  /// Why a record could not be read, with a remedy; empty for kRecord and kEnd.
  static std::string fault(Outcome outcome);

  CsvRecords(std::deque<NumberedLine> lines, TextStream* rest, char delimiter);
  ~CsvRecords();

  /// Skips blank lines. On a fault only `record.line` is set.
  Outcome next(CsvRecord& record);

 private:
  enum class Fed { kEnded, kOpen, kRefused };

  bool take_line(NumberedLine& line);
  void restart(bool strict);
  Fed feed(std::string_view line);
  bool reread_loosely(std::vector<NumberedLine>& taken);

  std::deque<NumberedLine> lines_;
  TextStream* rest_;
  char delimiter_;
  std::unique_ptr<csv_parser> parser_;
  std::vector<std::string> cells_;
  bool ended_ = false;
};

}  // namespace polya
