// Refusing a job that cannot fit before it starts.
#pragma once

#include <cstddef>
#include <cstdint>

#include "corpus/corpus_view.hpp"
#include "sampler/plan.hpp"
#include "sampler/tokens.hpp"
#include "sampler/word_table.hpp"

namespace polya::sampler {

/// An estimate of the peak memory of one rank. Only rank 0 has the corpus.
std::uint64_t training_bytes(const CorpusView* corpus, const Share& share, const Plan& plan,
                             const TableShape& shape, std::size_t threads);

/// Throws InputError on rank 0, with the estimate, if some rank cannot have as much as it asks.
void require_memory(std::uint64_t bytes, Ranks& ranks = alone());

}  // namespace polya::sampler
