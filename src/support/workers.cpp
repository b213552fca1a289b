#include "support/workers.hpp"

#include <fmt/core.h>
#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <optional>
#include <vector>

#include "polya/error.hpp"

namespace polya {
namespace {

constexpr int kMaxThreads = 1024;

int team_size(int threads) {
  if (threads < 0 || threads > kMaxThreads) {
    throw InputError(fmt::format("threads must be from 1 to {}, or 0 for every core, not {}",
                                 kMaxThreads, threads));
  }
  return threads > 0 ? threads : tbb::info::default_concurrency();
}

using Task = std::function<void(std::size_t, int)>;

}  // namespace

#ifdef POLYA_PLAIN_THREADS

// ThreadSanitizer cannot see the locks of a oneTBB that was not built for it.
struct Workers::Arena {
  explicit Arena(int threads) : size(threads) {}

  void for_each(std::size_t items, const Task& task) const {
    std::atomic<std::size_t> next = 0;
    const auto work = [&](int worker) {
      for (std::size_t item = 0; (item = next.fetch_add(1, std::memory_order_relaxed)) < items;) {
        task(item, worker);
      }
    };
    std::vector<std::future<void>> team;
    for (int worker = 1; worker < size; ++worker) {
      team.push_back(std::async(std::launch::async, work, worker));
    }
    work(0);
    for (std::future<void>& member : team) member.get();
  }

  int size;
};

#else

struct Workers::Arena {
  explicit Arena(int size) : arena(size) {
    // oneTBB caps its workers at the core count unless told otherwise.
    if (size > tbb::info::default_concurrency()) {
      raised_cap.emplace(tbb::global_control::max_allowed_parallelism, size);
    }
  }

  void for_each(std::size_t items, const Task& task) {
    arena.execute([&] {
      tbb::parallel_for(std::size_t{0}, items, [&](std::size_t item) {
        task(item, tbb::this_task_arena::current_thread_index());
      });
    });
  }

  std::optional<tbb::global_control> raised_cap;
  tbb::task_arena arena;
};

#endif

Workers::Workers(int threads) : size_(team_size(threads)), arena_(std::make_unique<Arena>(size_)) {}

Workers::~Workers() = default;

void Workers::for_each(std::size_t items, const Task& task) const {
  if (size_ == 1 || items == 1) {
    for (std::size_t item = 0; item < items; ++item) task(item, 0);
    return;
  }
  arena_->for_each(items, task);
}

void Workers::for_ranges(std::size_t items, std::size_t grain,
                         const std::function<void(std::size_t, std::size_t, int)>& task) const {
  for_each((items + grain - 1) / grain, [&](std::size_t range, int worker) {
    task(range * grain, std::min(items, (range + 1) * grain), worker);
  });
}

}  // namespace polya
