// Text for a terminal: safe to print, and aligned whatever its script.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>
#include <vector>

namespace polya {

/// Where text is going. The default is a file or a pipe: no limit on width, and no colour.
struct Terminal {
  int width = 0;
  bool colour = false;
};

/// `text` with white-space controls as spaces, U+FFFD for other controls and invalid bytes, and
/// none of the marks that reorder what follows.
std::string printable(std::string_view text);

/// The columns that printable text takes: two for a wide character, none for a combining one.
int display_width(std::string_view text);

/// Printable text, cut with an ellipsis to fit `width` columns: between words, if it can be.
std::string shortened(std::string_view text, int width);

/// 1234567 as "1,234,567".
std::string with_commas(std::uint64_t number);

/// Rows of cells under a line of headings. Cells may hold users' text.
class TextTable {
 public:
  enum class Align : std::uint8_t { kLeft, kRight };

  struct Column {
    std::string heading;
    Align align = Align::kLeft;
    int min_width = 0;  ///< Keeps rows in line when they are printed one at a time.
  };

  explicit TextTable(std::vector<Column> columns);

  /// Takes one cell a column.
  void add_row(const std::vector<std::string>& cells);

  /// Prints the rows added since the last call, and the headings if this is the first. Where the
  /// table is wider than the terminal, its widest left-aligned columns are shortened.
  void print(std::ostream& out, const Terminal& terminal);

 private:
  std::vector<int> widths(int room) const;
  std::string line(const std::vector<std::string>& cells, const std::vector<int>& widths) const;

  std::vector<Column> columns_;
  std::vector<std::vector<std::string>> rows_;
  bool printed_headings_ = false;
};

}  // namespace polya
