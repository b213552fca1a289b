// Treating new text as a model's training text was treated.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "polya/corpus.hpp"
#include "polya/input.hpp"

namespace polya {

/// Consecutive documents of an input.
struct Batch {
  Documents documents;                 ///< Their known words.
  std::vector<std::uint64_t> unknown;  ///< For each, the tokens that the vocabulary lacks.
  /// Without excerpts. It starts with the columns of the batch before; JSON may add more.
  DocumentTable table;
};

/// A word of the vocabulary, at the bytes [begin, end) of a text.
struct WordSpan {
  std::size_t begin = 0;
  std::size_t end = 0;
  WordId word = 0;

  bool operator==(const WordSpan&) const = default;
};

/// Maps text to the words of one vocabulary. Making one costs time in proportion to the vocabulary,
/// so keep it. It serves one caller at a time.
class Encoder {
 public:
  Encoder(const TextSettings& text, const Vocabulary& vocabulary, int threads = 1);
  ~Encoder();
  Encoder(Encoder&&) noexcept;
  Encoder& operator=(Encoder&&) noexcept;

  /// Calls `visit` with the documents of `input`, a few megabytes at a time, cut in passages if the
  /// training text was. `visit` may move from the batch.
  void stream(Input& input, const std::function<void(Batch&)>& visit);

  /// As stream, but the first batch has every column. Where new fields may come late, as in tables,
  /// the batches wait in a temporary file until the input has ended.
  void stream_as_table(Input& input, const std::function<void(Batch&)>& visit);

  /// All of `input` as one batch.
  Batch read_all(Input& input);

  /// The known words of one text, which is not cut in passages.
  std::vector<WordId> encode(std::string_view text);

  /// As encode, with the place of each word.
  std::vector<WordSpan> locate(std::string_view text);

  /// A word or phrase as a user would type it: "Climate Change" finds climate_change.
  std::optional<WordId> find(std::string_view typed);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace polya
