// Imported corpora as input. They are read as their rows are asked for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

#include "corpus/corpus_file.hpp"
#include "polya/input.hpp"

namespace polya {

class ImportedInput final : public Input {
 public:
  /// The words of later files that the first lacks follow its own.
  explicit ImportedInput(const std::vector<std::filesystem::path>& files);

  bool next(Record& record) override;
  Corpus* imported() override { return &head_; }

  /// Of all the files.
  std::uint64_t tokens() const { return tokens_; }

 private:
  struct Part {
    std::unique_ptr<CorpusFile> file;
    std::vector<WordId> renumbered;
  };

  Corpus head_;
  std::uint64_t tokens_ = 0;
  std::vector<Part> parts_;
  std::size_t part_ = 0;
};

}  // namespace polya
