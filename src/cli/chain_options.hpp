// The options of the commands that run chains or draw random numbers.
#pragma once

#include <cstdint>
#include <optional>

#include "cli/command.hpp"
#include "polya/train.hpp"

namespace polya::cli {

void add_seed_option(po::options_description& options, std::uint64_t& seed);

/// --iterations, --alpha, --alpha-sum, --beta, --fixed-priors, --seed and --threads.
void add_chain_options(po::options_description& options, TrainOptions& train);

/// The value of --alpha-sum, if it was given. Throws UsageError if --alpha was given too.
std::optional<double> alpha_sum(const po::variables_map& given);

}  // namespace polya::cli
