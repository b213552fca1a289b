#include "sampler/schedule.hpp"

#include <algorithm>

namespace polya::sampler {
namespace {

// A draw misses the moves of at most one slice, so of this share of a sweep.
constexpr std::uint64_t kMinSlices = 64;
constexpr std::uint64_t kMaxSlices = 256;
constexpr std::uint64_t kSliceTokens = std::uint64_t{1} << 17;
// A lane's tokens in one slice: enough to pay for bringing its document's counts into the cache.
constexpr std::uint64_t kStepsPerSlice = 32;

}  // namespace

ScheduleShape schedule_shape(std::uint64_t tokens) {
  if (tokens < kExactTokens) {
    const std::uint64_t all = std::max<std::uint64_t>(tokens, 1);
    return {.slices = all, .lane_tokens = all};
  }
  const std::uint64_t slices = std::clamp(tokens / kSliceTokens, kMinSlices, kMaxSlices);
  return {.slices = slices, .lane_tokens = std::min(slices * kStepsPerSlice, tokens / kGroupLanes)};
}

Schedule::Schedule(std::span<const std::uint64_t> offsets, const ScheduleShape& shape,
                   const GroupShare& share)
    : slices_(shape.slices), group_lanes_(shape.group_lanes), share_(share) {
  const std::size_t documents = offsets.size() - 1;
  for (std::size_t first = 0; first < documents;) {
    const auto full = std::ranges::lower_bound(offsets, offsets[first] + shape.lane_tokens);
    const std::size_t end = std::min<std::size_t>(full - offsets.begin(), documents);
    if (offsets[end] > offsets[first])
      lanes_.push_back({first, offsets[first], offsets[end] - offsets[first]});
    first = end;
  }
  std::ranges::stable_sort(lanes_, std::greater{}, &Lane::tokens);
  if (share_.ranks == 1) share_.all_groups = groups();
}

std::span<const Lane> Schedule::lanes(std::size_t group) const {
  const std::size_t first = group * group_lanes_;
  return lanes().subspan(first, std::min(group_lanes_, lanes_.size() - first));
}

Steps Schedule::steps(std::size_t group, std::uint64_t slice) const {
  return cut_steps(lanes(group).front().tokens, number(group), share_.all_groups, slice, slices_);
}

std::uint64_t Schedule::tokens(std::size_t group, std::uint64_t slice) const {
  const auto [begin, end] = steps(group, slice);
  std::uint64_t total = 0;
  for (const Lane& lane : lanes(group)) total += std::clamp(lane.tokens, begin, end) - begin;
  return total;
}

double Schedule::speed_up_bound(std::size_t threads) const {
  std::uint64_t serial = 0;
  std::uint64_t parallel = 0;
  for (std::uint64_t slice = 0; slice < slices_; ++slice) {
    std::vector<std::uint64_t> load(threads);
    for (std::size_t group = 0; group < groups(); ++group) {
      const std::uint64_t work = tokens(group, slice);
      *std::ranges::min_element(load) += work;
      serial += work;
    }
    parallel += std::ranges::max(load);
  }
  return static_cast<double>(serial) / static_cast<double>(parallel);
}

}  // namespace polya::sampler
