// The count formats that list the cells of a matrix: UCI bag-of-words and Matrix Market.
#include <fmt/core.h>

#include <optional>

#include "corpus/read/counts.hpp"
#include "corpus/read/entry_sorter.hpp"
#include "corpus/unicode.hpp"
#include "polya/interrupt.hpp"

namespace polya {
namespace {

constexpr std::uint64_t kMaxRows = 0xFFFF'FFFF;

/// The lines after a header, checked against what it declares.
class Body {
 public:
  Body(const Source& source, std::uint64_t rows, std::uint64_t columns, std::uint64_t entries)
      : source_(source), rows_(rows), left_(entries) {
    const std::size_t words = source.input.vocabulary.size();
    if (columns > words || (columns < words && rows == words && words > 100)) {
      source.stream.fail(
          fmt::format("the matrix has {} columns but the vocabulary has {} words; check --vocab, "
                      "and that its rows are documents",
                      columns, words));
    }
    if (rows > kMaxRows || (rows > entries && rows - entries > kMaxEmptyDocuments)) {
      source.stream.fail(
          fmt::format("{} documents are too many for {} entries; mend the header", rows, entries));
    }
    if (columns < words) {
      source.note(fmt::format("the matrix has only {} columns for the {} words of the vocabulary",
                              columns, words));
    }
  }

  std::uint64_t rows() const { return rows_; }

  bool next_line(std::string_view& line) {
    const bool found = source_.stream.next_filled_line(line);
    if (found && left_-- == 0) {
      source_.stream.fail("there are more entries than the header declares; mend the header");
    }
    if (!found && left_ > 0) {
      source_.stream.fail(fmt::format(
          "the file ends {} entries short of what its header declares; copy it again", left_));
    }
    return found;
  }

  /// Reads `row column count`, or only `row column` of a pattern.
  std::optional<MatrixEntry> next_entry(bool pattern = false) {
    std::string_view line;
    if (!next_line(line)) return std::nullopt;
    const std::uint64_t row = parse_whole(source_, take_token(line));
    const WordId word = word_at(source_, parse_whole(source_, take_token(line)), 1);
    const double count = pattern ? 1 : parse_count(source_, trim(line));
    if (row == 0 || row > rows_) {
      source_.stream.fail(
          fmt::format("document {} is not from 1 to {}; mend the line or the header", row, rows_));
    }
    return MatrixEntry{static_cast<std::uint32_t>(row - 1), word,
                       static_cast<std::uint32_t>(count)};
  }

 private:
  Source source_;
  std::uint64_t rows_;
  std::uint64_t left_;
};

/// One record a row, from entries whose rows never fall.
Reader gather_rows(const Source& source, std::uint64_t rows,
                   std::function<std::optional<MatrixEntry>()> next_entry) {
  std::optional<MatrixEntry> entry = next_entry();
  return [=, next = std::move(next_entry), row = std::uint64_t{0}](Record& record) mutable {
    if (row == rows) return false;
    for (; entry && entry->row <= row; entry = next()) {
      if (entry->row < row) source.stream.fail("the documents are out of order; sort the entries");
      record.counts.push_back({entry->word, static_cast<double>(entry->count)});
    }
    ++row;
    return true;
  };
}

/// The next line of a header that is not a comment.
std::string_view header_line(const Source& source) {
  std::string_view line;
  do {
    if (!source.stream.next_filled_line(line)) {
      source.stream.fail("the header is incomplete; check the file and --format");
    }
  } while (line.starts_with('%'));
  return line;
}

struct Banner {
  bool dense = false;
  bool pattern = false;
  bool symmetric = false;
};

Banner read_banner(const Source& source) {
  std::string_view line;
  const std::string banner = source.stream.next_filled_line(line) ? fold(line) : "";
  const auto says = [&](std::string_view word) { return banner.find(word) != std::string::npos; };
  if (!banner.starts_with("%%matrixmarket") || says("complex") || says("skew") ||
      says("hermitian")) {
    source.stream.fail(
        "expected a banner such as '%%MatrixMarket matrix coordinate integer general'; check the "
        "file and --format");
  }
  return {.dense = says("array"), .pattern = says("pattern"), .symmetric = says("symmetric")};
}

/// A dense matrix lists its values column by column; a symmetric one, from the diagonal down.
template <typename Add>
void read_dense(const Source& source, Body& body, bool symmetric, const Add& add) {
  MatrixEntry at;
  for (std::string_view line; body.next_line(line);) {
    at.count = static_cast<std::uint32_t>(parse_count(source, line));
    if (at.count > 0) add(at);
    if (++at.row < body.rows()) continue;
    ++at.word;
    at.row = symmetric ? at.word : 0;
    check_interrupt();
  }
}

}  // namespace

Reader read_uci(const Source& source) {
  const std::uint64_t rows = parse_whole(source, header_line(source));
  const std::uint64_t columns = parse_whole(source, header_line(source));
  Body body(source, rows, columns, parse_whole(source, header_line(source)));
  // That the header has too many entries shows only at the end, so its rows cannot be trusted.
  return gather_rows(source, rows, [source, body]() mutable {
    const std::optional<MatrixEntry> entry = body.next_entry();
    if (entry && entry->row > source.stream.line_number() + kMaxEmptyDocuments) {
      source.stream.fail("too many empty documents come before this one; mend the line");
    }
    return entry;
  });
}

// The entries may come in any order, so all are sorted before the first document is given.
Reader read_matrix_market(const Source& source) {
  const Banner banner = read_banner(source);
  std::string_view sizes = header_line(source);
  const std::uint64_t rows = parse_whole(source, take_token(sizes));
  const std::uint64_t columns = parse_whole(source, take_token(sizes));
  if (banner.symmetric && rows != columns) {
    source.stream.fail("a symmetric matrix must be square; mend the header");
  }
  const std::uint64_t cells = banner.symmetric ? rows * (rows + 1) / 2 : rows * columns;
  Body body(source, rows, columns, banner.dense ? cells : parse_whole(source, trim(sizes)));
  const auto sorter = std::make_shared<EntrySorter>();
  const auto add = [&](MatrixEntry entry) {
    sorter->add(entry);
    if (!banner.symmetric || entry.row == entry.word) return;
    if (entry.word >= rows) source.stream.fail("this lies outside the matrix; mend the header");
    sorter->add({entry.word, entry.row, entry.count});
  };
  if (banner.dense) {
    read_dense(source, body, banner.symmetric, add);
  } else {
    while (const auto entry = body.next_entry(banner.pattern)) add(*entry);
  }
  return gather_rows(source, rows, [sorter] { return sorter->next(); });
}

}  // namespace polya
