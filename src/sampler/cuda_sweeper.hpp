// Sweeps on an NVIDIA GPU. The code is in cuda/, and is built only with POLYA_CUDA.
#pragma once

#include <memory>

#include "sampler/sweeper.hpp"
#include "sampler/tokens.hpp"
#include "support/workers.hpp"

namespace polya::sampler {

/// Throws InputError unless this build and this machine can train so many topics on a GPU.
void require_cuda(int topics);

/// Copies the tokens to the GPU and counts them there. Throws InputError if they do not fit.
std::unique_ptr<Sweeper> make_cuda_sweeper(Tokens& tokens, const Priors& priors,
                                           const Workers& workers);

}  // namespace polya::sampler
