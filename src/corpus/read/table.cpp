#include "corpus/read/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <map>
#include <utility>

#include "corpus/unicode.hpp"
#include "polya/error.hpp"

namespace polya {
namespace {

constexpr std::size_t kSampleRows = 1000;
constexpr std::size_t kSampleBytes = 4 << 20;
constexpr double kEvidentRatio = 3;  // The text column has this many times the words of any other.
constexpr double kLongestHeading = 5;  // In words. A longer one is likelier a first row of data.

/// About how many words `text` has. Two characters of an unspaced script count as one.
double count_words(std::string_view text) {
  double words = 0;
  for (auto token = take_token(text); !token.empty(); token = take_token(text)) {
    if (!has_letter(token)) continue;
    const std::size_t characters = count_characters(token);
    const bool wide = token.size() > 2 * characters && !is_hangul(token);
    words += wide ? std::max(1.0, static_cast<double>(characters) / 2) : 1;
  }
  return words;
}

class TableReader {
 public:
  TableReader(const Source& source, RowReader rows) : source_(source), rows_(std::move(rows)) {
    take_sample();
    if (sample_.empty()) return;
    const FileOptions& options = source_.options;
    const Column* id = options.id_column.empty() ? find("id") : &require(options.id_column);
    if (id != nullptr) id_ = fold(id->name);
    const std::vector<std::string> chosen = choose_text();
    for (const std::string& name : chosen) text_.push_back(fold(name));
    source_.input.text_columns = chosen;
    source_.note(fmt::format("text from the column '{}'{}", fmt::join(chosen, "' and '"),
                             id != nullptr ? fmt::format(", ids from '{}'", id->name) : ""));
  }

  bool next(Record& record) {
    Row row;
    if (!sample_.empty()) {
      row = std::move(sample_.front());
      sample_.pop_front();
    } else if (text_.empty() || !rows_(row)) {
      return false;
    }
    for (const std::string& name : text_) {
      const auto cell = find_cell(row, name);
      if (cell == row.end()) continue;
      append_text(*cell, record.text);
      if (name != id_) row.erase(cell);
    }
    if (const auto cell = find_cell(row, id_); !id_.empty() && cell != row.end()) {
      record.id = std::move(cell->value);
      row.erase(cell);
    }
    for (Cell& cell : row) record.fields.push_back({std::move(cell.name), std::move(cell.value)});
    return true;
  }

 private:
  struct Column {
    std::string name;
    double words = 0;
  };

  static Row::iterator find_cell(Row& row, const std::string& folded) {
    const auto exact = std::ranges::find(row, folded, &Cell::name);
    if (exact != row.end()) return exact;
    return std::ranges::find_if(row, [&](const Cell& cell) { return fold(cell.name) == folded; });
  }

  void append_text(const Cell& cell, std::string& text) const {
    if (cell.shape == Cell::Shape::kObject) {
      refuse(fmt::format(
          "'{}' holds objects, not text; write one object a document, as pandas does with "
          "to_json(orient=\"records\")",
          cell.name));
    }
    if (!text.empty()) text += "\n\n";
    text += cell.shape == Cell::Shape::kList ? cell.listed : cell.value;
  }

  void take_sample() {
    std::size_t bytes = 0;
    std::map<std::string, std::size_t> numbers;
    for (Row row; sample_.size() < kSampleRows && bytes < kSampleBytes && rows_(row); row.clear()) {
      for (const Cell& cell : row) {
        const auto [at, added] = numbers.emplace(cell.name, columns_.size());
        if (added) columns_.push_back({cell.name});
        const std::string& text = cell.shape == Cell::Shape::kPlain ? cell.value : cell.listed;
        columns_[at->second].words += count_words(opening(text, 2000));
        bytes += cell.value.size();
      }
      sample_.push_back(std::move(row));
    }
  }

  const Column* find(std::string_view name) const {
    const std::string folded = fold(trim(name));
    const auto found = std::ranges::find_if(
        columns_, [&](const Column& column) { return fold(column.name) == folded; });
    return found == columns_.end() ? nullptr : &*found;
  }

  const Column& require(std::string_view name) const {
    const Column* column = find(name);
    if (column == nullptr) refuse(fmt::format("there is no column '{}'; {}", name, listing()));
    return *column;
  }

  std::vector<std::string> choose_text() const {
    std::vector<std::string> chosen;
    for (const std::string& given : source_.options.text_columns) {
      // One name may list several columns, unless a column is called just that.
      std::string_view names = given;
      for (auto comma = names.find(','); comma != std::string::npos && find(names) == nullptr;
           comma = names.find(',')) {
        chosen.push_back(require(names.substr(0, comma)).name);
        names.remove_prefix(comma + 1);
      }
      chosen.push_back(require(names).name);
    }
    if (!chosen.empty()) return chosen;
    const auto present = [&](const std::string& name) { return find(name) != nullptr; };
    const std::vector<std::string>& preferred = source_.input.text_columns;
    if (!preferred.empty() && std::ranges::all_of(preferred, present)) return preferred;
    return {present("text") ? find("text")->name : evident_text()};
  }

  std::string evident_text() const {
    std::vector<Column> ranked = columns_;
    std::erase_if(ranked, [&](const Column& column) { return fold(column.name) == id_; });
    std::ranges::stable_sort(ranked, std::greater(), &Column::words);
    if (ranked.empty() || ranked[0].words == 0 ||
        (ranked.size() > 1 && ranked[0].words < kEvidentRatio * ranked[1].words)) {
      refuse(fmt::format("name the column of text with --text-column; {}", listing()));
    }
    if (count_words(ranked[0].name) > kLongestHeading ||
        std::ranges::all_of(columns_.front().name, is_digit)) {
      refuse(fmt::format(
          "the first row looks like data; add a header row or, if this is one, name the column of "
          "text with --text-column; {}",
          listing()));
    }
    return ranked[0].name;
  }

  std::string listing() const {
    constexpr std::size_t kListed = 50;
    std::vector<std::string_view> names;
    for (const Column& column : columns_) {
      if (names.size() < kListed) names.push_back(opening(column.name, 60));
    }
    return fmt::format("the columns are '{}'{}", fmt::join(names, "', '"),
                       columns_.size() > kListed ? " and more" : "");
  }

  [[noreturn]] void refuse(std::string_view message) const {
    throw InputError(fmt::format("{}: {}", source_.stream.name(), message));
  }

  Source source_;
  RowReader rows_;
  std::deque<Row> sample_;
  std::vector<Column> columns_;    // Those of the sample.
  std::vector<std::string> text_;  // Folded, as is id_.
  std::string id_;
};

}  // namespace

Reader read_table(const Source& source, RowReader rows) {
  return make_reader<TableReader>(source, std::move(rows));
}

}  // namespace polya
