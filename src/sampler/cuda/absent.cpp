// What a build without CUDA answers.
#ifndef POLYA_CUDA

#include "polya/error.hpp"
#include "sampler/cuda_sweeper.hpp"

namespace polya::sampler {

void require_cuda(int /*topics*/) {
  throw InputError(
      "this build of Polya cannot train on a GPU; build it with -DPOLYA_CUDA=ON, or use the "
      "device cpu");
}

std::unique_ptr<Sweeper> make_cuda_sweeper(Tokens& /*tokens*/, const Priors& priors,
                                           const Workers& /*workers*/) {
  require_cuda(static_cast<int>(priors.alpha.size()));
  return nullptr;
}

}  // namespace polya::sampler

#endif
