#include "polya/document_table.hpp"

#include <fmt/core.h>

#include <limits>

#include "corpus/spool.hpp"
#include "corpus/varint.hpp"
#include "polya/error.hpp"

namespace polya {
namespace {

constexpr std::string_view kPassageColumn = "passage";

/// Calls `visit(column, value)` for the cells that follow the id.
template <typename Visit>
void for_each_field(std::string_view cells, Visit visit) {
  const char* in = cells.data();
  take_sized(in);
  while (in != cells.data() + cells.size()) {
    const std::size_t column = take_varint(in);
    visit(column, take_sized(in));
  }
}

}  // namespace

DocumentTable::DocumentTable(bool passages) : has_passages_(passages) {
  if (passages) columns_.emplace_back(kPassageColumn);
}

std::string_view DocumentTable::cells_of(std::size_t document) const {
  const std::size_t at = source(document);
  return std::string_view(cells_).substr(cell_offsets_[at],
                                         cell_offsets_[at + 1] - cell_offsets_[at]);
}

std::string DocumentTable::id(std::size_t document) const {
  const char* in = cells_of(document).data();
  return std::string(take_sized(in));
}

std::string_view DocumentTable::value(std::size_t document, std::size_t column) const {
  if (has_passages_ && column == 0) return passage_numbers_[passage(document) - 1];
  std::string_view found;
  for_each_field(cells_of(document), [&](std::size_t at, std::string_view cell) {
    if (at == column) found = cell;
  });
  return found;
}

std::vector<Field> DocumentTable::fields(std::size_t document) const {
  std::vector<Field> all;
  for_each_field(cells_of(document), [&](std::size_t column, std::string_view cell) {
    all.push_back({columns_[column], std::string(cell)});
  });
  return all;
}

std::string DocumentTable::excerpt(std::size_t document) const {
  const Row& row = rows_[document];
  std::string text(row.excerpt_size, '\0');
  if (!text.empty()) excerpts_->read(row.excerpt_offset, std::as_writable_bytes(std::span(text)));
  return text;
}

std::size_t DocumentTable::column_of(const std::string& name) {
  if (has_passages_ && name == kPassageColumn) return column_of("meta_" + name);
  const auto found = column_numbers_.find(name);
  if (found != column_numbers_.end()) return found->second;
  if (columns_.size() == kMaxColumns) {
    throw InputError(fmt::format(
        "the documents have more than {} different fields; remove those not needed", kMaxColumns));
  }
  column_numbers_.emplace(name, columns_.size());
  columns_.push_back(name);
  return columns_.size() - 1;
}

void DocumentTable::add(std::string_view id, std::span<const Field> fields,
                        std::string_view excerpt) {
  append_sized(cells_, id);
  for (const Field& field : fields) {
    append_varint(cells_, column_of(field.name));
    append_sized(cells_, field.value);
  }
  cell_offsets_.push_back(cells_.size());
  add_row(1, excerpt);
}

void DocumentTable::add_passage(std::string_view excerpt) {
  if (!has_passages_ || rows_.empty()) throw InputError("a passage needs a document to belong to");
  add_row(rows_.back().passage + 1, excerpt);
}

void DocumentTable::add_row(std::size_t passage, std::string_view excerpt) {
  if (rows_.size() == std::numeric_limits<std::uint32_t>::max()) {
    throw InputError(fmt::format("a corpus can have at most {} documents", rows_.size()));
  }
  if (passage > passage_numbers_.size()) passage_numbers_.push_back(std::to_string(passage));
  if (!excerpts_) excerpts_ = std::make_shared<Spool>();
  rows_.push_back({.excerpt_offset = excerpts_->size(),
                   .excerpt_size = static_cast<std::uint32_t>(excerpt.size()),
                   .source = static_cast<std::uint32_t>(sources() - 1),
                   .passage = static_cast<std::uint32_t>(passage)});
  excerpts_->append(std::as_bytes(std::span(excerpt)));
}

void DocumentTable::drop_excerpts() {
  for (Row& row : rows_) row.excerpt_size = 0;
  excerpts_.reset();
}

DocumentTable DocumentTable::without_rows() const {
  DocumentTable table(has_passages_);
  table.columns_ = columns_;
  table.column_numbers_ = column_numbers_;
  return table;
}

}  // namespace polya
