#include "report/terminal.hpp"

#include <unicode/uchar.h>

#include <algorithm>
#include <numeric>
#include <ostream>
#include <utility>

#include "corpus/utf8.hpp"

namespace polya {
namespace {

constexpr int kGap = 2;
constexpr int kNarrowestColumn = 8;

int columns_of(UChar32 code) {
  if (code < 0x300) return 1;
  if ((U_GET_GC_MASK(code) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) != 0) return 0;
  const int kind = u_getIntPropertyValue(code, UCHAR_EAST_ASIAN_WIDTH);
  return kind == U_EA_WIDE || kind == U_EA_FULLWIDTH ? 2 : 1;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  while (!text.empty()) {
    const auto [code, bytes] = take_character(text);
    if (code >= 0 && u_isWhitespace(code) != 0 && code != 0x3000) {
      result += ' ';
    } else if (code < 0 || u_charType(code) == U_CONTROL_CHAR || U_IS_UNICODE_NONCHAR(code)) {
      result += "\uFFFD";
    } else if (u_hasBinaryProperty(code, UCHAR_BIDI_CONTROL) == 0) {
      result += bytes;
    }
  }
  return result;
}

int display_width(std::string_view text) {
  int width = 0;
  while (!text.empty()) width += columns_of(take_character(text).code);
  return width;
}

std::string shortened(std::string_view text, int width) {
  if (display_width(text) <= width) return std::string(text);
  std::size_t fits = 0;
  int used = 1;  // The ellipsis.
  for (std::string_view rest = text; !rest.empty(); fits = text.size() - rest.size()) {
    used += columns_of(take_character(rest).code);
    if (used > width) break;
  }
  const std::size_t space = text.rfind(' ', fits);
  if (space != std::string_view::npos && space > fits / 2) fits = space;
  return std::string(text.substr(0, fits)) + "…";
}

std::string with_commas(std::uint64_t number) {
  std::string digits = std::to_string(number);
  for (std::size_t at = digits.size(); at > 3; at -= 3) digits.insert(at - 3, 1, ',');
  return digits;
}

TextTable::TextTable(std::vector<Column> columns) : columns_(std::move(columns)) {
  for (Column& column : columns_) {
    column.heading = printable(column.heading);
    column.min_width = std::max(column.min_width, display_width(column.heading));
  }
}

void TextTable::add_row(const std::vector<std::string>& cells) {
  std::vector<std::string>& row = rows_.emplace_back();
  for (std::size_t c = 0; c < columns_.size(); ++c) {
    row.push_back(printable(cells.at(c)));
    columns_[c].min_width = std::max(columns_[c].min_width, display_width(row.back()));
  }
}

void TextTable::print(std::ostream& out, const Terminal& terminal) {
  const std::vector<int> fitted = widths(terminal.width);
  if (!std::exchange(printed_headings_, true)) {
    std::vector<std::string> headings;
    headings.reserve(columns_.size());
    for (const Column& column : columns_) headings.push_back(column.heading);
    const std::string text = line(headings, fitted);
    out << (terminal.colour ? "\x1b[1;36m" + text + "\x1b[0m" : text) << '\n';
  }
  for (const auto& row : rows_) out << line(row, fitted) << '\n';
  rows_.clear();
  out.flush();
}

std::vector<int> TextTable::widths(int room) const {
  std::vector<int> result;
  result.reserve(columns_.size());
  for (const Column& column : columns_) result.push_back(column.min_width);
  if (room <= 0) return result;

  const int gaps = kGap * (static_cast<int>(result.size()) - 1);
  for (int excess = std::reduce(result.begin(), result.end(), gaps - room); excess > 0; --excess) {
    int* widest = nullptr;
    for (std::size_t c = 0; c < result.size(); ++c) {
      const int to_beat = widest != nullptr ? *widest : kNarrowestColumn;
      if (columns_[c].align == Align::kLeft && result[c] > to_beat) widest = &result[c];
    }
    if (widest == nullptr) break;
    --*widest;
  }
  return result;
}

std::string TextTable::line(const std::vector<std::string>& cells,
                            const std::vector<int>& widths) const {
  std::string text;
  for (std::size_t c = 0; c < cells.size(); ++c) {
    const std::string cell = shortened(cells[c], widths[c]);
    const std::string padding(widths[c] - display_width(cell), ' ');
    text += columns_[c].align == Align::kLeft ? cell + padding : padding + cell;
    text.append(kGap, ' ');
  }
  text.erase(text.find_last_not_of(' ') + 1);
  return text;
}

}  // namespace polya
