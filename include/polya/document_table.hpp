// What is known of each document besides its words.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace polya {

class Spool;

/// One metadata value of a document.
struct Field {
  std::string name;
  std::string value;

  bool operator==(const Field&) const = default;
};

/// One row a document, in input order: its id, its other fields and the opening of its text.
class DocumentTable {
 public:
  static constexpr std::size_t kMaxColumns = 20'000;

  DocumentTable() = default;

  /// A table of passages numbers them in its first column, "passage".
  explicit DocumentTable(bool passages);

  std::size_t size() const { return rows_.size(); }

  /// The number of input documents; fewer than size() where they were cut in passages.
  std::size_t sources() const { return cell_offsets_.size() - 1; }

  bool has_passages() const { return has_passages_; }

  /// Passages cut from one source share its id.
  std::string id(std::size_t document) const;

  /// The number, from 0, of the input document that this row is or was cut from.
  std::size_t source(std::size_t document) const { return rows_[document].source; }

  /// The row's place within its source, from 1.
  std::size_t passage(std::size_t document) const { return rows_[document].passage; }

  /// The names of the metadata columns.
  const std::vector<std::string>& columns() const { return columns_; }

  /// A metadata value; empty where it is missing.
  std::string_view value(std::size_t document, std::size_t column) const;

  /// The fields that the row's source was added with.
  std::vector<Field> fields(std::size_t document) const;

  /// The opening of the text; empty where none was kept.
  std::string excerpt(std::size_t document) const;

  /// Adds a document, or the first passage of one. A new field name adds a column.
  void add(std::string_view id, std::span<const Field> fields = {}, std::string_view excerpt = {});

  /// Adds the next passage of the last document.
  void add_passage(std::string_view excerpt = {});

  void drop_excerpts();

  /// A table with the same columns and no rows.
  DocumentTable without_rows() const;

 private:
  struct Row {
    std::uint64_t excerpt_offset;
    std::uint32_t excerpt_size;
    std::uint32_t source;
    std::uint32_t passage;
  };

  std::size_t column_of(const std::string& name);
  std::string_view cells_of(std::size_t document) const;
  void add_row(std::size_t passage, std::string_view excerpt);

  bool has_passages_ = false;
  std::vector<std::string> columns_;
  std::map<std::string, std::size_t, std::less<>> column_numbers_;
  std::string cells_;  // Each source's id, then its (column, value) pairs.
  std::vector<std::uint64_t> cell_offsets_{
      0};  // Source s has cells_[offsets[s] .. offsets[s + 1]).
  std::vector<Row> rows_;
  std::vector<std::string> passage_numbers_;  // "1", "2", ...
  std::shared_ptr<Spool> excerpts_;           // Only ever appended to, so copies can share it.
};

}  // namespace polya
