// A chain as the GPU's kernels see it.
#pragma once

#include <cuda_bf16.h>

#include <cstddef>
#include <cstdint>

#include "sampler/conditional.hpp"
#include "sampler/tokens.hpp"
#include "sampler/word_table.hpp"

namespace polya::sampler::cuda {

inline constexpr unsigned kWarp = 32;
inline constexpr unsigned kWholeWarp = 0xFFFFFFFF;

/// A warp weighs this many topics at once, four in each thread.
inline constexpr unsigned kChunk = 4 * kWarp;
inline constexpr unsigned kMostChunks = 8;  ///< That a thread keeps in registers.

struct State {
  unsigned topics;
  unsigned stride;
  std::size_t vocabulary;
  float beta;
  Power power;

  Tokens::Words words;
  TopicId* assignments;
  const std::uint64_t* offsets;

  std::int32_t* counts;         ///< n_wk, exact.
  __nv_bfloat16* word_factors;  ///< n_wk + β, to the power, in half the bytes.
  unsigned long long* totals;   ///< n_k.
  const float* prior_mass;
  float* alpha;
  float* inverse;
  float* inverse_without;

  const std::int32_t*
      prior_rows;  ///< For each word, a row of `word_priors` or -1; null if none has.
  const float* word_priors;

  __device__ std::size_t cell(WordId word, unsigned topic) const {
    return std::size_t{word} * stride + topic;
  }

  __device__ float heat(float weight) const { return power.heated() ? power(weight) : weight; }

  /// The word factor, were the count `change` more.
  __device__ float word_factor(WordId word, unsigned topic, int change = 0) const {
    const int row = prior_rows == nullptr ? -1 : prior_rows[word];
    const float prior = row < 0 ? beta : beta + word_priors[cell(row, topic)];
    return heat(static_cast<float>(counts[cell(word, topic)] + change) + prior);
  }
};

/// The moves of one slice, in no order.
struct Moves {
  Move* moves;
  unsigned* count;
};

__device__ inline std::size_t thread_number() {
  return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
}
__device__ inline std::size_t thread_count() { return std::size_t{gridDim.x} * blockDim.x; }

}  // namespace polya::sampler::cuda
