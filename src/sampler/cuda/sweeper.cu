// The CPU's slices with many more lanes: draw, apply the moves, refresh the factors they touched.
#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <numeric>
#include <string>
#include <vector>

#include "sampler/cuda/count.cuh"
#include "sampler/cuda/device_array.cuh"
#include "sampler/cuda/draw.cuh"
#include "sampler/cuda_sweeper.hpp"
#include "sampler/tallies.hpp"

namespace polya::sampler {
namespace cuda {
namespace {

constexpr std::uint64_t kSlices = 64;
constexpr std::uint64_t kStepsPerSlice = 24;
constexpr std::uint64_t kFewestLanes = 4096;  // Small corpora get shorter lanes, to fill the card.
constexpr std::size_t kCellsPerMove = 16;  // Cells in order that cost as much as a slice's token.
constexpr unsigned kCountingThreads = 1024;

int attribute(cudaDeviceAttr which) {
  int device = 0;
  int value = 0;
  check(cudaGetDevice(&device));
  check(cudaDeviceGetAttribute(&value, which, device));
  return value;
}

unsigned chunks_for(std::size_t topics) {
  return std::min<std::size_t>(kMostChunks, std::bit_ceil((topics + kChunk - 1) / kChunk));
}

unsigned stride_for(std::size_t topics) {
  const unsigned block = chunks_for(topics) * kChunk;
  return (topics + block - 1) / block * block;
}

auto draw_kernel(std::size_t topics) {
  constexpr std::array kKernels{draw_slice<1>, draw_slice<2>, draw_slice<4>,
                                draw_slice<kMostChunks>};
  return topics > kMostChunks * kChunk ? draw_slice<kMostChunks, false>
                                       : kKernels[std::countr_zero(chunks_for(topics))];
}

Schedule make_schedule(const Tokens& tokens) {
  ScheduleShape shape = schedule_shape(tokens.size());
  shape.group_lanes = 1;
  if (shape.slices < tokens.size()) {
    shape.slices = kSlices;
    shape.lane_tokens = std::min(kSlices * kStepsPerSlice, tokens.size() / kFewestLanes + 1);
  }
  return {tokens.offsets, shape};
}

std::uint64_t most_moves(const Tokens& tokens, const Schedule& schedule) {
  return tokens.size() / schedule.slices() + schedule.lanes().size();
}

void require_room(const Tokens& tokens, const Schedule& schedule, std::size_t topics) {
  if (std::ranges::max(tokens.frequencies) > std::numeric_limits<std::int32_t>::max()) {
    throw InputError(
        "a word occurs 2^31 times or more, which a GPU cannot count; use the device cpu");
  }
  const std::uint64_t bytes =
      (tokens.low.size() + tokens.high.size() + tokens.size()) * sizeof(std::uint16_t) +
      tokens.offsets.size() * sizeof(std::uint64_t) + most_moves(tokens, schedule) * sizeof(Move) +
      schedule.lanes().size() * (sizeof(Lane) + sizeof(std::size_t)) +
      tokens.frequencies.size() * stride_for(topics) *
          (sizeof(std::int32_t) + sizeof(__nv_bfloat16)) +
      most_counts(tokens, topics) * (sizeof(TopicId) + sizeof(double));
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total));
  if (bytes > free) {
    throw InputError("training would take about " + std::to_string(bytes / 1'000'000) +
                     " MB of the GPU's memory, and " + std::to_string(free / 1'000'000) +
                     " MB are free; use fewer topics or words, or the device cpu");
  }
}

/// The priors of seed words, as a dense row for each.
struct WordPriorRows {
  WordPriorRows(std::span<const WordPrior> priors, std::size_t vocabulary, unsigned stride)
      : rows(priors.empty() ? 0 : vocabulary, -1) {
    for (const WordPrior& prior : priors) {
      if (rows[prior.word] < 0) {
        rows[prior.word] = static_cast<std::int32_t>(weights.size() / stride);
        weights.resize(weights.size() + stride);
      }
      weights[std::size_t{stride} * rows[prior.word] + prior.topic] =
          static_cast<float>(prior.weight);
    }
  }

  std::vector<std::int32_t> rows;
  std::vector<float> weights;
};

class CudaSweeper final : public Sweeper {
 public:
  CudaSweeper(Tokens& tokens, const Schedule& schedule, std::size_t topics,
              const WordPriorRows& word_priors, const Workers& workers)
      : tokens_(tokens),
        workers_(workers),
        topics_(topics),
        stride_(stride_for(topics)),
        slices_(schedule.slices()),
        lanes_(schedule.lanes()),
        moves_(most_moves(tokens, schedule)),
        prior_rows_(word_priors.rows),
        word_priors_(word_priors.weights) {
    const int shared = attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
    warps_ = std::min<unsigned>(kWarpsPerBlock, shared / warp_bytes(stride_));
    check(cudaFuncSetAttribute(draw_kernel(topics), cudaFuncAttributeMaxDynamicSharedMemorySize,
                               shared));
    check(cudaFuncSetAttribute(count_tokens, cudaFuncAttributeMaxDynamicSharedMemorySize, shared));
    check(cudaFuncSetAttribute(apply_moves, cudaFuncAttributeMaxDynamicSharedMemorySize, shared));
    launch(count_tokens, topics_ * sizeof(int), tokens.size());
  }

  void sweep(const Priors& priors, Power power, Rng rng) override {
    const Conditional conditional(priors, state_.vocabulary, power);
    alpha_.upload(std::span(conditional.alpha).first(topics_));
    prior_mass_.upload(conditional.prior_mass);
    state_.beta = conditional.beta;
    state_.power = power;
    launch(refresh_all, 0);
    move_counts_.clear();
    const auto blocks = static_cast<unsigned>((lanes_.size() + warps_ - 1) / warps_);
    for (std::uint64_t number = 0; number < slices_; ++number) {
      const Slice slice{lanes_.data(), lane_documents_.data(), lanes_.size(), number, slices_};
      const Moves moves{moves_.data(), move_counts_.data() + number};
      draw_kernel(topics_)<<<blocks, warps_ * kWarp, warps_ * warp_bytes(stride_)>>>(state_, slice,
                                                                                     rng, moves);
      check(cudaGetLastError());
      launch(apply_moves, topics_ * sizeof(int), moves);
      if (counts_.size() < kCellsPerMove * moves_.size()) {
        launch(refresh_all, 0);
      } else {
        launch(refresh_moved, 0, moves);
      }
    }
    check(cudaDeviceSynchronize());
  }

  Tallies tallies(const Priors& priors) override {
    store_topics();
    return {tally_documents(tokens_, topics_, workers_),
            tally_topics(list_counts(), topics_, priors.word_priors, workers_)};
  }

  void add_counts_to(Average& average) override { average.add(list_counts()); }
  void store_topics() override { assignments_.download(tokens_.topics.span()); }

 private:
  const WordTopicCounts& list_counts() {
    listed_.offsets.resize(row_offsets_.size());
    launch(list_rows, 0, row_offsets_.data(), nullptr, nullptr);
    row_offsets_.download(listed_.offsets);
    std::partial_sum(listed_.offsets.begin(), listed_.offsets.end(), listed_.offsets.begin());
    row_offsets_.upload(listed_.offsets);
    launch(list_rows, 0, row_offsets_.data(), listed_topics_.data(), listed_counts_.data());
    listed_.topics.resize(listed_.offsets.back());
    listed_.counts.resize(listed_.offsets.back());
    listed_topics_.download(listed_.topics);
    listed_counts_.download(listed_.counts);
    return listed_;
  }

  // Runs a kernel whose threads share the work out among themselves.
  template <typename Kernel, typename... Arguments>
  void launch(Kernel kernel, std::size_t shared_bytes, Arguments... arguments) {
    kernel<<<multiprocessors_, kCountingThreads, shared_bytes>>>(state_, arguments...);
    check(cudaGetLastError());
  }

  Tokens& tokens_;
  const Workers& workers_;
  const unsigned topics_;
  const unsigned stride_;
  const std::uint64_t slices_;
  const std::size_t vocabulary_ = tokens_.frequencies.size();
  const unsigned multiprocessors_ = attribute(cudaDevAttrMultiProcessorCount);
  unsigned warps_ = 0;
  const Pinned pinned_topics_{std::as_writable_bytes(tokens_.topics.span())};
  WordTopicCounts listed_;  // Kept, since fresh memory costs more than the copy into it.

  DeviceArray<Lane> lanes_;
  DeviceArray<Move> moves_;
  DeviceArray<std::int32_t> prior_rows_;
  DeviceArray<float> word_priors_;
  DeviceArray<std::size_t> lane_documents_{lanes_.size()};
  DeviceArray<unsigned> move_counts_{slices_};
  DeviceArray<std::uint16_t> low_{tokens_.low.span()};
  DeviceArray<std::uint16_t> high_{tokens_.high.span()};
  DeviceArray<TopicId> assignments_{tokens_.topics.span()};
  DeviceArray<std::uint64_t> offsets_{tokens_.offsets};
  DeviceArray<std::int32_t> counts_{vocabulary_ * stride_};
  DeviceArray<__nv_bfloat16> word_factors_{vocabulary_ * stride_};
  DeviceArray<unsigned long long> totals_{topics_};
  DeviceArray<float> prior_mass_{topics_};
  DeviceArray<float> alpha_{stride_};
  DeviceArray<float> inverse_{stride_};
  DeviceArray<float> inverse_without_{stride_};
  DeviceArray<std::uint64_t> row_offsets_{vocabulary_ + 1};
  DeviceArray<TopicId> listed_topics_{most_counts(tokens_, topics_)};
  DeviceArray<double> listed_counts_{listed_topics_.size()};

  State state_{.topics = topics_,
               .stride = stride_,
               .vocabulary = vocabulary_,
               .words = {low_.data(), high_.data()},
               .assignments = assignments_.data(),
               .offsets = offsets_.data(),
               .counts = counts_.data(),
               .word_factors = word_factors_.data(),
               .totals = totals_.data(),
               .prior_mass = prior_mass_.data(),
               .alpha = alpha_.data(),
               .inverse = inverse_.data(),
               .inverse_without = inverse_without_.data(),
               .prior_rows = prior_rows_.data(),
               .word_priors = word_priors_.data()};
};

}  // namespace
}  // namespace cuda

void require_cuda(int topics) {
  int devices = 0;
  if (const cudaError_t result = cudaGetDeviceCount(&devices); result != cudaSuccess) {
    throw InputError(std::string("there is no GPU to train on (") + cudaGetErrorString(result) +
                     "); check nvidia-smi, or use the device cpu");
  }
  constexpr unsigned kBlock = cuda::kMostChunks * cuda::kChunk;
  const auto most =
      cuda::attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) / cuda::warp_bytes(kBlock) * kBlock;
  if (static_cast<std::size_t>(topics) > most) {
    throw InputError("this GPU can train at most " + std::to_string(most) +
                     " topics; use the device cpu");
  }
}

std::unique_ptr<Sweeper> make_cuda_sweeper(Tokens& tokens, const Priors& priors,
                                           const Workers& workers) {
  const std::size_t topics = priors.alpha.size();
  const Schedule schedule = cuda::make_schedule(tokens);
  cuda::require_room(tokens, schedule, topics);
  const cuda::WordPriorRows rows(priors.word_priors, tokens.frequencies.size(),
                                 cuda::stride_for(topics));
  return std::make_unique<cuda::CudaSweeper>(tokens, schedule, topics, rows, workers);
}

}  // namespace polya::sampler
