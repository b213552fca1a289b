// One reader for each format. To add one, declare it here and list it in formats.cpp.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "corpus/read/text_stream.hpp"
#include "polya/input.hpp"

namespace polya {

/// What a reader works with. All of it outlives the reader.
struct Source {
  TextStream& stream;
  const FileOptions& options;
  Input& input;  ///< For its vocabulary, text columns and notes.

  /// Adds to the input's notes, unless another file has said the same.
  void note(const std::string& text) const;
};

/// Fills the next record of one file; false at its end.
using Reader = std::function<bool(Record&)>;

Reader read_lines(const Source& source);
Reader read_whole_file(const Source& source);
Reader read_mallet(const Source& source);
Reader read_csv(const Source& source);
Reader read_tsv(const Source& source);
Reader read_json(const Source& source);
Reader read_uci(const Source& source);
Reader read_matrix_market(const Source& source);
Reader read_ldac(const Source& source);
Reader read_svmlight(const Source& source);

/// Makes a Reader of a class with `bool next(Record&)`.
template <typename T, typename... Arguments>
Reader make_reader(Arguments&&... arguments) {
  return [reader = std::make_shared<T>(std::forward<Arguments>(arguments)...)](Record& record) {
    return reader->next(record);
  };
}

/// Imported corpora, one after another.
std::unique_ptr<Input> open_imported(const std::vector<std::filesystem::path>& files);

}  // namespace polya
