// A corpus whose tokens are read a batch at a time, so that they need not be in memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "polya/corpus.hpp"

namespace polya {

/// The rows [first, end) of a corpus.
struct RowBatch {
  std::size_t first = 0;
  std::size_t end = 0;
  std::span<const WordId> tokens;
  std::span<const std::uint64_t> offsets;  ///< Of the whole corpus.

  /// A row's values, of an array that has one for each token of the batch.
  template <typename T>
  std::span<T> part_of(std::span<T> values, std::size_t row) const {
    return values.subspan(offsets[row] - offsets[first], offsets[row + 1] - offsets[row]);
  }
  std::span<const WordId> operator[](std::size_t row) const { return part_of(tokens, row); }
};

class CorpusView {
 public:
  /// The corpus must outlive the view.
  explicit CorpusView(const Corpus& corpus);

  /// The tokens stay in the corpus file, and its table is not read.
  explicit CorpusView(const std::filesystem::path& file);

  /// The corpus, perhaps without its tokens and table.
  const Corpus& outline() const { return *outline_; }
  std::uint64_t tokens() const { return outline_->documents.offsets.back(); }
  bool is_held_out(std::size_t row) const { return held_out_[row]; }

  /// Visits every row in order. Where the batches end follows from the rows' lengths alone.
  void for_each_batch(const std::function<void(const RowBatch&)>& visit) const;

 private:
  struct Stored;
  explicit CorpusView(const Corpus& outline, std::shared_ptr<const Stored> stored);
  explicit CorpusView(const std::shared_ptr<const Stored>& stored);

  std::shared_ptr<const Stored> stored_;
  const Corpus* outline_;
  std::vector<bool> held_out_;
};

}  // namespace polya
