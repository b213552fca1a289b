// Sweeps on this machine's cores.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "sampler/counts.hpp"
#include "sampler/kernel.hpp"
#include "sampler/schedule.hpp"
#include "sampler/sweeper.hpp"

namespace polya::sampler {

/// Each slice of the schedule is one round of Counts, and each group is one task.
class CpuSweeper final : public Sweeper {
 public:
  /// `counts` are those of `tokens`. If `interruptible`, a sweep may end in Interrupted, and leave
  /// the chain of no further use.
  CpuSweeper(Tokens& tokens, Counts counts, Schedule schedule, const Workers& workers,
             bool interruptible = false);

  void sweep(const Priors& priors, Power power, Rng rng) override;
  Tallies tallies(const Priors& priors) override;
  void add_counts_to(Average& average) override;
  void store_topics() override {}

 private:
  struct alignas(64) Scratch {
    KernelScratch kernel;
    std::vector<float> uniforms;
  };

  std::size_t place_of(std::size_t group) const;
  void prefetch_tokens(std::size_t group, std::uint64_t slice) const;
  void draw(std::size_t group, std::uint64_t slice, const Conditional& conditional, Rng rng,
            int worker);

  Tokens& tokens_;
  Counts counts_;
  Schedule schedule_;
  const Workers& workers_;
  bool interruptible_;
  std::size_t group_cells_;
  std::size_t groups_per_worker_;
  std::vector<LaneCursor> cursors_;
  Pages<std::int32_t> document_counts_;
  std::vector<Scratch> scratch_;
};

}  // namespace polya::sampler
