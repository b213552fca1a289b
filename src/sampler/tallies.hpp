// Reading a chain's counts out, in parallel.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "dirichlet/polya_likelihood.hpp"
#include "polya/model.hpp"
#include "sampler/tokens.hpp"
#include "sampler/word_table.hpp"
#include "support/workers.hpp"

namespace polya::sampler {

/// Of the documents of all ranks.
ComponentCounts tally_documents(const Tokens& tokens, std::size_t topics, const Workers& workers);

/// The ranks have the same table, and each reads a part of it.
PooledCounts tally_topics(const WordTable& table, std::span<const WordPrior> word_priors,
                          const Workers& workers, Ranks& ranks = alone());

PooledCounts tally_topics(const WordTopicCounts& counts, std::size_t topics,
                          std::span<const WordPrior> word_priors, const Workers& workers);

/// Of the words [begin, end).
WordTopicCounts list_counts(const WordTable& table, WordId begin, WordId end);

}  // namespace polya::sampler
