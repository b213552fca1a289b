// The order in which tokens are drawn. It depends on the documents' lengths and on nothing else.
//
// Consecutive documents form a lane, and lanes of similar length form a group, which is one task
// for one thread. A sweep is a fixed number of slices. In each slice every lane moves on by a few
// tokens while the word-topic counts are held still, so lanes are independent within a slice.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace polya::sampler {

/// The most lanes in a group: their draws overlap in the processor's pipeline.
inline constexpr std::size_t kGroupLanes = 8;

/// Below this many tokens the chain is the exact serial one.
inline constexpr std::uint64_t kExactTokens = 256;

struct ScheduleShape {
  std::uint64_t slices = 1;
  std::uint64_t lane_tokens = 1;  ///< A lane takes documents until it has this many tokens.
  std::size_t group_lanes = kGroupLanes;
};

/// The shape for a corpus of this many tokens. A tiny one has one token a slice, so nothing lags.
ScheduleShape schedule_shape(std::uint64_t tokens);

struct Lane {
  std::size_t first_document = 0;
  std::uint64_t first_token = 0;
  std::uint64_t tokens = 0;
};

/// Positions [begin, end), counted from the start of each lane of a group.
struct Steps {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

/// The steps in one slice of a group whose longest lane has `length` tokens. Groups round
/// differently, so that slices come out equal.
constexpr Steps cut_steps(std::uint64_t length, std::size_t group, std::size_t groups,
                          std::uint64_t slice, std::uint64_t slices) {
  const std::uint64_t rounding = group * slices / groups;
  return {(length * slice + rounding) / slices, (length * (slice + 1) + rounding) / slices};
}

/// The groups go to the ranks in turn. A rank's documents are then whole lanes, so the schedule of
/// those documents alone has the same lanes and groups.
struct GroupShare {
  std::size_t rank = 0;
  std::size_t ranks = 1;
  std::size_t all_groups = 0;  ///< Of all ranks; 0 where there is one.
};

class Schedule {
 public:
  /// Document d has the tokens offsets[d] .. offsets[d + 1].
  Schedule(std::span<const std::uint64_t> offsets, const ScheduleShape& shape,
           const GroupShare& share = {});

  std::uint64_t slices() const { return slices_; }
  std::size_t groups() const { return (lanes_.size() + group_lanes_ - 1) / group_lanes_; }

  /// A group's number among those of all ranks.
  std::size_t number(std::size_t group) const { return group * share_.ranks + share_.rank; }

  /// Every lane, longest first.
  std::span<const Lane> lanes() const { return lanes_; }
  std::span<const Lane> lanes(std::size_t group) const;

  Steps steps(std::size_t group, std::uint64_t slice) const;

  /// The tokens that a group draws in a slice.
  std::uint64_t tokens(std::size_t group, std::uint64_t slice) const;

  /// The most that this many threads can gain, were all tokens equal and waiting the only cost.
  double speed_up_bound(std::size_t threads) const;

 private:
  std::uint64_t slices_;
  std::size_t group_lanes_;
  GroupShare share_;
  std::vector<Lane> lanes_;
};

}  // namespace polya::sampler
