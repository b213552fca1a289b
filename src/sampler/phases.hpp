// Many short rounds of parallel work, with less waiting between them than a fork and join costs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "support/workers.hpp"

namespace polya::sampler {

struct Phases {
  std::uint64_t count = 0;
  /// How many tasks a phase has: one or more.
  std::function<std::size_t(std::uint64_t phase)> tasks;
  /// Task t goes to worker t modulo the team's size, unless another runs out of work first.
  std::function<void(std::uint64_t phase, std::size_t task, int worker)> run;
  /// Called once, after the last task of a phase and before the first of the next.
  std::function<void(std::uint64_t phase)> finish;
};

/// Runs the phases in order. Any threads that turn up share the work, and one is enough.
void run_phases(const Workers& workers, const Phases& phases);

}  // namespace polya::sampler
