// The ranks of an MPI job. No other file uses MPI.
#pragma once

#include <memory>

#include "sampler/ranks.hpp"

namespace polya::cluster {

/// Starts MPI, which ends with the result. Every failure of MPI throws polya::Error.
std::unique_ptr<sampler::Ranks> join_job(int& argc, char**& argv);

/// Ends every rank at once, whatever it is waiting for.
[[noreturn]] void abort_job(int status);

}  // namespace polya::cluster
