// What is known of each document besides its words.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace polya {

/// One row a document, in input order: its id, its other fields and the opening of its text.
class DocumentTable {
 public:
  std::size_t size() const;

  /// Passages cut from one source share its id.
  std::string id(std::size_t document) const;

  /// The names of the metadata columns.
  const std::vector<std::string>& columns() const;

  /// A metadata value; empty where it is missing.
  std::string_view value(std::size_t document, std::size_t column) const;

  /// The opening of the text; empty where none was kept.
  std::string excerpt(std::size_t document) const;
};

}  // namespace polya
