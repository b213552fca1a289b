// The Gibbs draw on a GPU: one warp for each lane of the schedule.
#pragma once

#include "polya/random.hpp"
#include "sampler/cuda/state.cuh"
#include "sampler/schedule.hpp"

namespace polya::sampler::cuda {

/// The bytes of shared memory that a warp needs: its document's counts and factors.
constexpr std::size_t warp_bytes(unsigned stride) {
  return stride * (sizeof(std::int32_t) + sizeof(float));
}

/// Every thread of a warp calls each method, with the same arguments.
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
    for (unsigned k = thread_; k < state_.stride; k += kWarp) counts_[k] = 0;
    __syncwarp();
    for (std::uint64_t t = begin + thread_; t < end; t += kWarp)
      atomicAdd(counts_ + state_.assignments[t], 1);
    __syncwarp();
    for (unsigned k = thread_; k < state_.stride; k += kWarp)
      factors_[k] = state_.document_factor(counts_[k], k);
    __syncwarp();
  }

  /// Redraws up to kWarp tokens of the document. Each thread fetches and stores one of them.
  __device__ void redraw(std::uint64_t first, unsigned tokens, Rng rng, Moves out) {
    const std::uint64_t token = first + min(thread_, tokens - 1);
    const WordId word = state_.words[token];
    const TopicId from = state_.assignments[token];
    const float own = state_.word_factor(word, from, -1) * state_.inverse_without[from];
    const float uniform = static_cast<float>(rng.stream(token)() >> 40) * 0x1p-24F;
    TopicId to = from;
    for (unsigned i = 0; i < tokens; ++i) {
      const unsigned topic =
          draw(__shfl_sync(kWholeWarp, word, i), __shfl_sync(kWholeWarp, unsigned{from}, i),
               __shfl_sync(kWholeWarp, own, i), __shfl_sync(kWholeWarp, uniform, i));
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
  // The token's own topic is weighed apart, in full precision; `own` lacks only its n_dk + α_k.
  __device__ unsigned draw(WordId word, unsigned from, float own, float uniform) {
    const __nv_bfloat16* row = state_.word_factors + state_.cell(word, 0);
    const float stay =
        own * state_.heat(static_cast<float>(counts_[from] - 1) + __ldg(state_.alpha + from));
    const float own_factor = factors_[from];
    __syncwarp();
    if (thread_ == 0) factors_[from] = 0;
    __syncwarp();

    const float mine = weigh(row);
    const float sum = prefix_sum(mine);
    const float target = uniform * (stay + __shfl_sync(kWholeWarp, sum, kWarp - 1)) - stay;
    unsigned to = from;
    if (const int column = target < 0 ? -1 : pick(mine, sum, target); column >= 0) {
      to = search(row, column, target - __shfl_sync(kWholeWarp, sum - mine, column), from);
    }
    __syncwarp();
    if (to == from) {
      if (thread_ == 0) factors_[from] = own_factor;
    } else if (thread_ < 2) {
      const unsigned topic = thread_ == 0 ? from : to;
      factors_[topic] = state_.document_factor(counts_[topic] += thread_ == 0 ? -1 : 1, topic);
    }
    __syncwarp();
    return to;
  }

  // The weight of this thread's column: four topics of every chunk.
  __device__ float weigh(const __nv_bfloat16* row) const {
    float sum = 0;
#pragma unroll 8
    for (unsigned k = 4 * thread_; k < state_.stride; k += kChunk) {
      const uint2 pairs = __ldg(reinterpret_cast<const uint2*>(row + k));
      const float4 factors = *reinterpret_cast<const float4*>(factors_ + k);
      sum += __uint_as_float(pairs.x << 16) * factors.x +
             __uint_as_float(pairs.x & 0xFFFF0000) * factors.y +
             __uint_as_float(pairs.y << 16) * factors.z +
             __uint_as_float(pairs.y & 0xFFFF0000) * factors.w;
    }
    return sum;
  }

  // The whole warp weighs one column again, a topic in each thread.
  __device__ unsigned search(const __nv_bfloat16* row, unsigned column, float target,
                             unsigned found) const {
    const auto topic_at = [&](unsigned item) { return item / 4 * kChunk + 4 * column + item % 4; };
    for (unsigned first = 0; first < state_.stride / kWarp && (first == 0 || target >= 0);
         first += kWarp) {
      const unsigned k = topic_at(first + thread_);
      const float weight = k < state_.stride ? __bfloat162float(__ldg(row + k)) * factors_[k] : 0;
      const float sum = prefix_sum(weight);
      if (const int item = pick(weight, sum, target); item >= 0) found = topic_at(first + item);
      target = fmaxf(target, 0) - __shfl_sync(kWholeWarp, sum, kWarp - 1);
    }
    return found;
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

__global__ void draw_slice(const __grid_constant__ State state, Slice slice, Rng rng, Moves out) {
  extern __shared__ float4 shared[];
  const std::size_t l = thread_number() / kWarp;
  if (l >= slice.lane_count) return;
  Warp warp(state, reinterpret_cast<float*>(shared) + threadIdx.x / kWarp * 2 * state.stride);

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
