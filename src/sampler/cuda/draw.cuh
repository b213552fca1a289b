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

inline constexpr unsigned kWarpsPerBlock = 4;

/// The blocks for which a multiprocessor must have registers: the best of three tried on an H100.
constexpr unsigned resident_blocks(unsigned chunks) { return chunks == kMostChunks ? 5 : 10; }

/// Every thread of a warp calls each method, with the same arguments. A thread's column is four
/// topics of every chunk. It is weighed kChunks chunks at a time, which stay in registers. The
/// shift of the draw is between columns; within one, the draw is plain.
template <unsigned kChunks, bool kOneBlock>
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
    for (unsigned k = 4 * thread_; k < row_end(); k += kChunk) four<int4>(counts_, k) = {};
    __syncwarp();
    for (std::uint64_t t = begin + thread_; t < end; t += kWarp)
      atomicAdd(counts_ + state_.assignments[t], 1);
    __syncwarp();
    for (unsigned first = 4 * thread_; first < row_end(); first += kBlock) {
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

  /// Redraws up to kWarp tokens of the document. Each thread fetches, takes out, puts back and
  /// stores one of them.
  __device__ void redraw(std::uint64_t first, unsigned tokens, Rng rng, Moves out) {
    const std::uint64_t token = first + min(thread_, tokens - 1);
    const WordId word = state_.words[token];
    Block block = load(__shfl_sync(kWholeWarp, word, 0), 0);
    const unsigned from = state_.assignments[token];
    const float alpha = __ldg(state_.alpha + from);
    const float inverse = __ldg(state_.inverse + from);
    // Times the rounded factor in the word's row, this is the exact one without the token.
    const float without = state_.word_factor(word, from, -1) * state_.inverse_without[from] /
                          __bfloat162float(state_.word_factors[state_.cell(word, from)]);
    const std::uint64_t bits = rng.stream(token)();
    const Chance chance{.own_column = from / 4 % kWarp,
                        .in_own = static_cast<float>(bits >> 40) * 0x1p-24F,
                        .in_drawn = static_cast<float>(bits >> 16 & 0xFFFFFF) * 0x1p-24F,
                        .shift = shift_for(static_cast<float>(bits & 0xFFFF) * 0x1p-16F)};
    unsigned to = from;
    for (unsigned i = 0; i < tokens; ++i) {
      float others = 0;
      if (i == thread_) {
        others = smoothed(--counts_[from], alpha);
        factors_[from] = others * without;
      }
      __syncwarp();
      const Sums sums = weigh(block, 0, 0);
      block = load(__shfl_sync(kWholeWarp, word, (i + 1) % kWarp), 0);
      const unsigned topic = draw(word, sums, chance, i);
      __syncwarp();
      if (i == thread_) {
        to = topic < state_.topics ? topic : from;
        factors_[from] = others * inverse;
        factors_[to] =
            smoothed(++counts_[to], __ldg(state_.alpha + to)) * __ldg(state_.inverse + to);
      }
      __syncwarp();
    }
    const unsigned moved = __ballot_sync(kWholeWarp, to != from);
    const unsigned place =
        __shfl_sync(kWholeWarp, thread_ == 0 ? atomicAdd(out.count, __popc(moved)) : 0, 0);
    if (to == from) return;
    state_.assignments[token] = static_cast<TopicId>(to);
    out.moves[place + __popc(moved & ((1U << thread_) - 1))] = {word, static_cast<TopicId>(from),
                                                                static_cast<TopicId>(to)};
  }

 private:
  static constexpr unsigned kBlock = kChunks * kChunk;
  static constexpr unsigned kDepth = 4 * kChunks;

  /// A column's word factors in the topics [first, first + kBlock), in pairs.
  struct Block {
    uint2 chunks[kChunks];
  };

  /// The running sums of a column's weights in one block.
  struct Sums {
    float of[kDepth];
    __device__ float last() const { return of[kDepth - 1]; }
  };

  /// The random numbers of this thread's token.
  struct Chance {
    unsigned own_column;
    float in_own;
    float in_drawn;
    float shift;
  };

  template <typename Four, typename T>
  __device__ static Four& four(T* values, unsigned first) {
    return *reinterpret_cast<Four*>(values + first);
  }

  __device__ float smoothed(std::int32_t count, float alpha) const {
    return state_.heat(static_cast<float>(count) + alpha);
  }

  __device__ unsigned row_end() const { return kOneBlock ? kBlock : state_.stride; }

  __device__ Block load(WordId word, unsigned first) const {
    __nv_bfloat16* column = state_.word_factors + state_.cell(word, first + 4 * thread_);
    Block block;
#pragma unroll
    for (unsigned c = 0; c < kChunks; ++c)
      block.chunks[c] = __ldg(&four<uint2>(column, c * kChunk));
    return block;
  }

  __device__ Sums weigh(const Block& block, unsigned first, float sum) const {
    Sums sums;
#pragma unroll
    for (unsigned c = 0; c < kChunks; ++c) {
      const float4 factors = four<float4>(factors_, first + c * kChunk + 4 * thread_);
      const uint2 pairs = block.chunks[c];
      sums.of[4 * c] = sum = fmaf(__uint_as_float(pairs.x << 16), factors.x, sum);
      sums.of[4 * c + 1] = sum = fmaf(__uint_as_float(pairs.x & 0xFFFF0000), factors.y, sum);
      sums.of[4 * c + 2] = sum = fmaf(__uint_as_float(pairs.y << 16), factors.z, sum);
      sums.of[4 * c + 3] = sum = fmaf(__uint_as_float(pairs.y & 0xFFFF0000), factors.w, sum);
    }
    return sums;
  }

  // How many of the first kCount - 1 sums are at most `target`. Registers cannot be indexed, so
  // each turn of the search moves the half that is left to the front.
  template <unsigned kCount = kDepth>
  __device__ static unsigned passed(Sums sums, float target) {
    if constexpr (kCount == 1) {
      return 0;
    } else {
      const bool later = sums.of[kCount / 2 - 1] <= target;
#pragma unroll
      for (unsigned j = 0; j + 1 < kCount / 2; ++j)
        sums.of[j] = later ? sums.of[j + kCount / 2] : sums.of[j];
      return (later ? kCount / 2 : 0) + passed<kCount / 2>(sums, target);
    }
  }

  // The topic for thread `i`'s token, whose first block is weighed; past the last if rounding
  // finds none.
  __device__ unsigned draw(WordId word, Sums sums, const Chance& chance, unsigned i) const {
    if (!kOneBlock) word = __shfl_sync(kWholeWarp, word, i);
    float mine = sums.last();
    for (unsigned first = kBlock; first < row_end(); first += kBlock)
      mine = weigh(load(word, first), first, mine).last();

    const float sum = prefix_sum(mine);
    const float total = __shfl_sync(kWholeWarp, sum, kWarp - 1);
    const float start = __shfl_sync(kWholeWarp, sum, chance.own_column) -
                        chance.in_own * __shfl_sync(kWholeWarp, mine, chance.own_column);
    float target = __shfl_sync(kWholeWarp, start + chance.shift * total, i);
    target -= target >= total ? total : 0;
    const unsigned past = __ballot_sync(kWholeWarp, mine > 0 && sum > target);

    const float depth = __shfl_sync(kWholeWarp, chance.in_drawn, i) * mine;
    unsigned first = 0;
    while (first + kBlock < row_end() && sums.last() <= depth) {
      first += kBlock;
      sums = weigh(load(word, first), first, sums.last());
    }
    const unsigned cell = passed(sums, depth);
    const unsigned topic = first + cell / 4 * kChunk + 4 * thread_ + cell % 4;
    return __shfl_sync(kWholeWarp, past != 0 ? topic : state_.topics, __ffs(past) - 1);
  }

  __device__ float prefix_sum(float value) const {
#pragma unroll
    for (unsigned distance = 1; distance < kWarp; distance *= 2) {
      const float earlier = __shfl_up_sync(kWholeWarp, value, distance);
      if (thread_ >= distance) value += earlier;
    }
    return value;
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

template <unsigned kChunks, bool kOneBlock = true>
__global__ void __launch_bounds__(kWarpsPerBlock* kWarp, resident_blocks(kChunks))
    draw_slice(const __grid_constant__ State state, Slice slice, Rng rng, Moves out) {
  extern __shared__ float4 shared[];
  const std::size_t l = thread_number() / kWarp;
  if (l >= slice.lane_count) return;
  Warp<kChunks, kOneBlock> warp(
      state, reinterpret_cast<float*>(shared) + threadIdx.x / kWarp * 2 * state.stride);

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
