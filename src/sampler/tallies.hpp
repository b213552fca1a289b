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

PooledCounts tally_topics(const WordTable& table, std::span<const WordPrior> word_priors,
                          const Workers& workers);

PooledCounts tally_topics(const WordTopicCounts& counts, std::size_t topics,
                          std::span<const WordPrior> word_priors, const Workers& workers);

WordTopicCounts list_counts(const WordTable& table, const Workers& workers);

}  // namespace polya::sampler
