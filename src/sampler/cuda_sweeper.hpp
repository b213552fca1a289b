// Sweeps on an NVIDIA GPU.
#pragma once

#include "polya/error.hpp"

namespace polya::sampler {

/// Throws InputError unless this build and this machine can train on a GPU.
inline void require_cuda() { throw InputError("this build of Polya cannot train on a GPU"); }

}  // namespace polya::sampler
