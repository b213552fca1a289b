// Refusing a job that cannot fit before it starts.
#pragma once

#include <cstdint>

#include "sampler/plan.hpp"
#include "sampler/schedule.hpp"
#include "sampler/tokens.hpp"
#include "sampler/word_table.hpp"

namespace polya::sampler {

/// An estimate of the memory that training takes, the corpus included.
std::uint64_t training_bytes(const Tokens& tokens, const Plan& plan, const TableShape& shape,
                             const Schedule& schedule);

/// Throws InputError, with the estimate, if this process cannot have so much.
void require_memory(std::uint64_t bytes);

}  // namespace polya::sampler
