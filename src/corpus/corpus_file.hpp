// A corpus file, written and read piece by piece. docs/files.md lists its fields.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "polya/corpus.hpp"
#include "polya/input.hpp"
#include "support/archive.hpp"

namespace polya {

inline constexpr ArchiveFormat kCorpusFormat{.kind = "corpus", .version = 1};

/// Writes a corpus whose tokens need not be in memory: `write_tokens` writes the bytes of `tokens`
/// word ids, and may fill in the corpus's offsets and table as it goes.
void write_corpus(ArchiveWriter& archive, const Corpus& corpus, std::uint64_t tokens,
                  const std::function<void()>& write_tokens);

/// Holds the vocabulary and nothing for each row. Each part is checked when it is read.
class CorpusFile {
 public:
  explicit CorpusFile(const std::filesystem::path& file);

  /// The corpus without any row.
  const Corpus& head() const { return head_; }
  std::uint64_t tokens() const { return tokens_.size; }

  /// The corpus without its tokens and the rows of its table.
  Corpus read_outline() const;
  void read_tokens(std::uint64_t first, std::span<WordId> words) const;

  /// Sets the next row's `continues` and `text`, and unless it continues, its `id` and `fields`.
  /// False after the last.
  bool next_row(Record& record);
  /// The words of the row that next_row() gave. It is called for every row, or for none.
  std::span<const WordId> next_words();

 private:
  /// An array that is left on disk.
  struct Place {
    std::uint64_t size = 0;
    std::uint64_t position = 0;
  };

  Place skip_array(std::size_t item_bytes);
  std::vector<std::uint64_t> read_numbers(Place array, std::uint64_t first, std::size_t most) const;
  std::vector<std::uint64_t> read_offsets(std::size_t first, std::size_t most) const;
  void read_ahead();

  ArchiveReader archive_;
  Corpus head_;
  Place tokens_;
  Place offsets_;
  Place held_out_;
  std::uint64_t held_out_unknown_ = 0;
  std::vector<std::string> columns_;
  std::size_t rows_read_ = 0;
  Documents ahead_;  // The words of some rows, from first_ahead_ on.
  std::size_t first_ahead_ = 0;
};

}  // namespace polya
