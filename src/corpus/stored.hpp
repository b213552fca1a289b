// The stored form of a corpus, and of the parts of it that a model holds too.
#pragma once

#include <cstdint>
#include <functional>

#include "polya/corpus.hpp"
#include "support/archive.hpp"

namespace polya {

inline constexpr ArchiveFormat kCorpusFormat{.kind = "corpus", .version = 1};

void write_vocabulary(ArchiveWriter& archive, const Vocabulary& vocabulary);
Vocabulary read_vocabulary(ArchiveReader& archive);

void write_text_settings(ArchiveWriter& archive, const TextSettings& text);
TextSettings read_text_settings(ArchiveReader& archive);

/// Writes a corpus whose tokens need not be in memory: `write_tokens` writes the bytes of `tokens`
/// word ids, and may fill in the corpus's offsets as it goes.
void write_corpus(ArchiveWriter& archive, const Corpus& corpus, std::uint64_t tokens,
                  const std::function<void()>& write_tokens);

}  // namespace polya
