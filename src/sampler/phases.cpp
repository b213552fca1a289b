#include "sampler/phases.hpp"

#include <atomic>
#include <limits>
#include <optional>
#include <thread>
#include <vector>

namespace polya::sampler {
namespace {

constexpr int kSpinsBeforeYielding = 4000;

struct alignas(64) Counter {
  std::atomic<std::uint64_t> value{0};
};

class Team {
 public:
  Team(const Phases& phases, std::size_t size) : phases_(phases), queues_(size) {}

  void work(int worker) {
    try {
      for (std::uint64_t phase = current_.value.load(); phase < phases_.count;) {
        work_in(phase, worker);
        phase = wait_past(phase);
      }
    } catch (...) {
      failed_ = true;
      throw;
    }
  }

 private:
  void work_in(std::uint64_t phase, int worker) {
    const std::size_t tasks = phases_.tasks(phase);
    std::size_t done = 0;
    for (std::size_t turn = 0; turn < queues_.size(); ++turn) {
      const std::size_t queue = (worker + turn) % queues_.size();
      for (; const auto task = claim(phase, queue, tasks); ++done)
        phases_.run(phase, *task, worker);
    }
    if (done > 0 && finished_.value.fetch_add(done) + done == tasks) {
      phases_.finish(phase);
      finished_.value = 0;
      current_.value = phase + 1;
    }
  }

  // A queue holds its phase in the high half and the tasks taken from it in the low half, so it
  // needs no reset, and a thread that is a phase behind takes nothing.
  std::optional<std::size_t> claim(std::uint64_t phase, std::size_t queue, std::size_t tasks) {
    std::atomic<std::uint64_t>& state = queues_[queue].value;
    for (std::uint64_t seen = state.load(); seen >> 32 <= phase;) {
      const std::uint64_t taken = seen >> 32 == phase ? static_cast<std::uint32_t>(seen) : 0;
      const std::size_t task = queue + taken * queues_.size();
      if (task >= tasks) break;
      if (state.compare_exchange_weak(seen, phase << 32 | (taken + 1))) return task;
    }
    return std::nullopt;
  }

  std::uint64_t wait_past(std::uint64_t phase) const {
    for (std::uint64_t spins = 0; !failed_; ++spins) {
      if (const std::uint64_t now = current_.value.load(); now > phase) return now;
      if (spins > kSpinsBeforeYielding) std::this_thread::yield();
    }
    return std::numeric_limits<std::uint64_t>::max();
  }

  Counter current_;
  Counter finished_;
  const Phases& phases_;
  std::vector<Counter> queues_;
  std::atomic<bool> failed_{false};
};

}  // namespace

void run_phases(const Workers& workers, const Phases& phases) {
  Team team(phases, workers.size());
  workers.for_each(workers.size(), [&](std::size_t, int worker) { team.work(worker); });
}

}  // namespace polya::sampler
