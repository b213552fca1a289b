// Kernels that keep the word-topic counts, and read them out. All sums are of integers, so their
// order does not matter and one seed gives one model.
#pragma once

#include "sampler/cuda/state.cuh"

namespace polya::sampler::cuda {

/// A block's changes to the totals. They gather in shared memory, since all threads want the same
/// few.
class TotalChanges {
 public:
  __device__ explicit TotalChanges(const State& state) : state_(state) {
    for (unsigned k = threadIdx.x; k < state.topics; k += blockDim.x) changes()[k] = 0;
    __syncthreads();
  }

  __device__ ~TotalChanges() {
    __syncthreads();
    for (unsigned k = threadIdx.x; k < state_.topics; k += blockDim.x) {
      if (changes()[k] != 0) atomicAdd(state_.totals + k, static_cast<long long>(changes()[k]));
    }
  }

  __device__ void count(WordId word, TopicId topic, int change) {
    atomicAdd(state_.counts + state_.cell(word, topic), change);
    atomicAdd(changes() + topic, change);
  }

 private:
  __device__ static int* changes() {
    extern __shared__ int block_changes[];
    return block_changes;
  }

  const State& state_;
};

__global__ void count_tokens(const __grid_constant__ State state, std::uint64_t tokens) {
  TotalChanges changes(state);
  for (std::uint64_t t = thread_number(); t < tokens; t += thread_count()) {
    changes.count(state.words[t], state.assignments[t], 1);
  }
}

__global__ void apply_moves(const __grid_constant__ State state, Moves in) {
  TotalChanges changes(state);
  for (std::size_t m = thread_number(); m < *in.count; m += thread_count()) {
    const Move move = in.moves[m];
    changes.count(move.word, move.from, -1);
    changes.count(move.word, move.to, 1);
  }
}

__device__ inline void refresh_cell(const State& state, WordId word, unsigned topic) {
  state.word_factors[state.cell(word, topic)] = __float2bfloat16(state.word_factor(word, topic));
}

__device__ inline void refresh_totals(const State& state) {
  for (std::size_t k = thread_number(); k < state.topics; k += thread_count()) {
    const auto total = static_cast<std::int64_t>(state.totals[k]);
    state.inverse[k] = inverse_total(total, state.prior_mass[k], state.power);
    state.inverse_without[k] = inverse_total(total - 1, state.prior_mass[k], state.power);
  }
}

/// Brings the factors up to date with the counts that the moves changed.
__global__ void refresh_moved(const __grid_constant__ State state, Moves in) {
  refresh_totals(state);
  for (std::size_t m = thread_number(); m < *in.count; m += thread_count()) {
    const Move move = in.moves[m];
    refresh_cell(state, move.word, move.from);
    refresh_cell(state, move.word, move.to);
  }
}

__global__ void refresh_all(const __grid_constant__ State state) {
  refresh_totals(state);
  for (std::size_t word = thread_number() / kWarp; word < state.vocabulary;
       word += thread_count() / kWarp) {
    for (unsigned first = threadIdx.x % kWarp; first < state.topics; first += kChunk) {
      // All four loads go out before the first store.
      float factors[4];
#pragma unroll
      for (unsigned i = 0; i < 4; ++i) factors[i] = state.word_factor(word, first + i * kWarp);
#pragma unroll
      for (unsigned i = 0; i < 4; ++i)
        state.word_factors[state.cell(word, first + i * kWarp)] = factors[i];
    }
  }
}

/// With `topics` null, sets offsets[w + 1] to the number of word w's non-zero counts. Otherwise
/// writes them from offsets[w] on.
__global__ void list_rows(const __grid_constant__ State state, std::uint64_t* offsets,
                          TopicId* topics, double* counts) {
  const unsigned thread = threadIdx.x % kWarp;
  for (std::size_t word = thread_number() / kWarp; word < state.vocabulary;
       word += thread_count() / kWarp) {
    std::uint64_t entry = topics == nullptr ? 0 : offsets[word];
    for (unsigned k = thread; k < state.stride; k += kWarp) {
      const std::int32_t count = state.counts[state.cell(word, k)];
      const unsigned used = __ballot_sync(kWholeWarp, count != 0);
      if (topics != nullptr && count != 0) {
        const std::uint64_t place = entry + __popc(used & ((1U << thread) - 1));
        topics[place] = static_cast<TopicId>(k);
        counts[place] = count;
      }
      entry += __popc(used);
    }
    if (topics == nullptr && thread == 0) offsets[word + 1] = entry;
  }
}

}  // namespace polya::sampler::cuda
