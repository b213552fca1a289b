// The Gibbs draw on a GPU: one warp for each lane of the schedule.
#pragma once

#include <utility>

#include "polya/random.hpp"
#include "sampler/cuda/state.cuh"
#include "sampler/schedule.hpp"

namespace polya::sampler::cuda {

/// The bytes of shared memory that a warp needs: its document's counts and factors.
constexpr std::size_t warp_bytes(unsigned stride) {
  return stride * (sizeof(std::int32_t) + sizeof(float));
}

/// Every thread of a warp calls each method, with the same arguments. A thread's column is four
/// topics of every chunk. It is weighed kChunks chunks at a time, which stay in registers.
template <unsigned kChunks>
class Warp {
 public:
  __device__ Warp(const State& state, float* shared)
      : state_(state),
        thread_(threadIdx.x % kWarp),
        factors_(shared),
        counts_(reinterpret_cast<std::int32_t*>(shared + state.stride)) {}

  /// Counting a document again costs less than keeping its counts from slice to slice.
  __device__ void enter(std::uint64_t begin, std::uint64_t end) {
    __syncwarp();
    for (unsigned k = 4 * thread_; k < state_.stride; k += kChunk) four<int4>(counts_, k) = {};
    __syncwarp();
    for (std::uint64_t t = begin + thread_; t < end; t += kWarp)
      atomicAdd(counts_ + state_.assignments[t], 1);
    __syncwarp();
    for (unsigned first = 4 * thread_; first < state_.stride; first += kChunks * kChunk) {
#pragma unroll
      for (unsigned c = 0; c < kChunks; ++c) {
        const unsigned k = first + c * kChunk;
        const int4 n = four<int4>(counts_, k);
        const float4 alpha = __ldg(&four<float4>(state_.alpha, k));
        const float4 inverse = __ldg(&four<float4>(state_.inverse, k));
        four<float4>(factors_, k) = {
            smoothed(n.x, alpha.x) * inverse.x, smoothed(n.y, alpha.y) * inverse.y,
            smoothed(n.z, alpha.z) * inverse.z, smoothed(n.w, alpha.w) * inverse.w};
      }
    }
    __syncwarp();
  }

  /// Redraws up to kWarp tokens of the document. Each thread fetches and stores one of them.
  __device__ void redraw(std::uint64_t first, unsigned tokens, Rng rng, Moves out) {
    const std::uint64_t token = first + min(thread_, tokens - 1);
    const WordId word = state_.words[token];
    const TopicId from = state_.assignments[token];
    const float alpha = state_.alpha[from];
    const float own = state_.word_factor(word, from, -1) * state_.inverse_without[from];
    const float uniform = static_cast<float>(rng.stream(token)() >> 40) * 0x1p-24F;
    TopicId to = from;
    Block ahead = load(__shfl_sync(kWholeWarp, word, 0), 0);
    for (unsigned i = 0; i < tokens; ++i) {
      const Block block = ahead;
      ahead = load(__shfl_sync(kWholeWarp, word, (i + 1) % kWarp), 0);
      const float stay =
          __shfl_sync(kWholeWarp, i == thread_ ? own * smoothed(counts_[from] - 1, alpha) : 0, i);
      const unsigned topic =
          draw(__shfl_sync(kWholeWarp, word, i), block, __shfl_sync(kWholeWarp, unsigned{from}, i),
               stay, __shfl_sync(kWholeWarp, uniform, i));
      if (i == thread_) to = static_cast<TopicId>(topic);
    }
    const unsigned moved = __ballot_sync(kWholeWarp, to != from);
    const unsigned place =
        __shfl_sync(kWholeWarp, thread_ == 0 ? atomicAdd(out.count, __popc(moved)) : 0, 0);
    if (to == from) return;
    state_.assignments[token] = to;
    out.moves[place + __popc(moved & ((1U << thread_) - 1))] = {word, from, to};
  }

 private:
  static constexpr unsigned kBlock = kChunks * kChunk;

  /// A column's word factors in the topics [first, first + kBlock), in pairs.
  struct Block {
    uint2 chunks[kChunks];
  };

  template <typename Four, typename T>
  __device__ static Four& four(T* values, unsigned first) {
    return *reinterpret_cast<Four*>(values + first);
  }

  __device__ float smoothed(std::int32_t count, float alpha) const {
    return state_.heat(static_cast<float>(count) + alpha);
  }

  // Only the largest kernel is given rows of several blocks.
  __device__ unsigned row_end() const { return kChunks < kMostChunks ? kBlock : state_.stride; }

  __device__ Block load(WordId word, unsigned first) const {
    __nv_bfloat16* column = state_.word_factors + state_.cell(word, first + 4 * thread_);
    Block block;
#pragma unroll
    for (unsigned c = 0; c < kChunks; ++c)
      block.chunks[c] = __ldg(&four<uint2>(column, c * kChunk));
    return block;
  }

  // Calls `visit(topic, weight)` down this thread's column.
  template <typename Visit>
  __device__ void weigh(WordId word, Block block, Visit visit) const {
    for (unsigned first = 0; first < row_end(); first += kBlock) {
      if (first > 0) block = load(word, first);
#pragma unroll
      for (unsigned c = 0; c < kChunks; ++c) {
        const unsigned k = first + c * kChunk + 4 * thread_;
        const float4 factors = four<float4>(factors_, k);
        const uint2 pairs = block.chunks[c];
        visit(k, __uint_as_float(pairs.x << 16) * factors.x);
        visit(k + 1, __uint_as_float(pairs.x & 0xFFFF0000) * factors.y);
        visit(k + 2, __uint_as_float(pairs.y << 16) * factors.z);
        visit(k + 3, __uint_as_float(pairs.y & 0xFFFF0000) * factors.w);
      }
    }
  }

  // The token's own topic has been weighed apart, in full precision, as `stay`.
  __device__ unsigned draw(WordId word, const Block& block, unsigned from, float stay,
                           float uniform) {
    const float own_factor = thread_ == 0 ? std::exchange(factors_[from], 0.0F) : 0;
    __syncwarp();

    float mine = 0;
    weigh(word, block, [&](unsigned, float weight) { mine += weight; });
    const float sum = prefix_sum(mine);
    const float target = uniform * (stay + __shfl_sync(kWholeWarp, sum, kWarp - 1)) - stay;
    unsigned to = from;
    if (const int column = target < 0 ? -1 : pick(mine, sum, target); column >= 0) {
      // The last topic with a weight that starts at or before the target.
      float left = fmaxf(target - (sum - mine), 0);
      weigh(word, block, [&](unsigned topic, float weight) {
        to = weight > 0 && left >= 0 ? topic : to;
        left -= weight;
      });
      to = __shfl_sync(kWholeWarp, to, column);
    }
    __syncwarp();
    if (to == from) {
      if (thread_ == 0) factors_[from] = own_factor;
    } else if (thread_ < 2) {
      const unsigned k = thread_ == 0 ? from : to;
      factors_[k] = smoothed(counts_[k] += thread_ == 0 ? -1 : 1, __ldg(state_.alpha + k)) *
                    __ldg(state_.inverse + k);
    }
    __syncwarp();
    return to;
  }

  __device__ float prefix_sum(float value) const {
#pragma unroll
    for (unsigned distance = 1; distance < kWarp; distance *= 2) {
      const float earlier = __shfl_up_sync(kWholeWarp, value, distance);
      if (thread_ >= distance) value += earlier;
    }
    return value;
  }

  // The first thread with a weight whose sum exceeds the target, or else the last with one, or -1.
  __device__ static int pick(float weight, float sum, float target) {
    const unsigned weighed = __ballot_sync(kWholeWarp, weight > 0);
    const unsigned past = weighed & __ballot_sync(kWholeWarp, sum > target);
    return past != 0 ? __ffs(past) - 1 : 31 - __clz(weighed);
  }

  const State& state_;
  const unsigned thread_;
  float* const factors_;
  std::int32_t* const counts_;
};

struct Slice {
  const Lane* lanes;
  std::size_t* documents;  ///< The one that each lane has reached.
  std::size_t lane_count;
  std::uint64_t number;
  std::uint64_t slices;
};

template <unsigned kChunks>
__global__ void draw_slice(const __grid_constant__ State state, Slice slice, Rng rng, Moves out) {
  extern __shared__ float4 shared[];
  const std::size_t l = thread_number() / kWarp;
  if (l >= slice.lane_count) return;
  Warp<kChunks> warp(state,
                     reinterpret_cast<float*>(shared) + threadIdx.x / kWarp * 2 * state.stride);

  const Lane lane = slice.lanes[l];
  const Steps steps = cut_steps(lane.tokens, l, slice.lane_count, slice.number, slice.slices);
  std::size_t document = slice.number == 0 ? lane.first_document : slice.documents[l];
  for (std::uint64_t token = lane.first_token + steps.begin;
       token < lane.first_token + steps.end;) {
    while (state.offsets[document + 1] <= token) ++document;
    warp.enter(state.offsets[document], state.offsets[document + 1]);
    const std::uint64_t end = min(state.offsets[document + 1], lane.first_token + steps.end);
    for (; token < end; token = min(token + kWarp, end)) {
      warp.redraw(token, static_cast<unsigned>(min(end - token, std::uint64_t{kWarp})), rng, out);
    }
  }
  __syncwarp();
  if (threadIdx.x % kWarp == 0) slice.documents[l] = document;
}

}  // namespace polya::sampler::cuda
