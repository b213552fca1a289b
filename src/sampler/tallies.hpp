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

ComponentCounts tally_documents(const Tokens& tokens, std::size_t topics, const Workers& workers);

PooledCounts tally_topics(const WordTable& table, std::span<const std::int64_t> totals,
                          std::span<const WordPrior> word_priors, const Workers& workers);

/// Takes the cells that have priors of their own out of the pool, given the count of each.
void set_seeded_apart(PooledCounts& pooled, std::span<const WordPrior> word_priors,
                      std::span<const std::uint64_t> counts);

WordTopicCounts list_counts(const WordTable& table, const Workers& workers);

}  // namespace polya::sampler
