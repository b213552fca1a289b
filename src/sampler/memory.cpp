#include "sampler/memory.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "polya/error.hpp"

namespace polya::sampler {
namespace {

std::uint64_t memory_limit() {
  std::uint64_t limit = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  if (rlimit space{}; getrlimit(RLIMIT_AS, &space) == 0)
    limit = std::min<std::uint64_t>(limit, space.rlim_cur);
  if (std::uint64_t container = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> container) {
    limit = std::min(limit, container);
  }
  return limit;
}

}  // namespace

std::uint64_t training_bytes(const Tokens& tokens, const Plan& plan, const TableShape& shape,
                             const Schedule& schedule) {
  // The corpus's word, the sampler's copy of it, and the topic.
  const std::uint64_t per_token =
      sizeof(WordId) + (tokens.high.size() > 0 ? 4 : 2) + sizeof(TopicId);
  // Averaging holds the old sums and the new at once.
  const std::uint64_t per_count = (plan.fixed_priors ? 1 : 2) * (sizeof(double) + sizeof(TopicId));
  return tokens.size() * per_token + most_counts(tokens, plan.topics) * per_count +
         WordTable::bytes(plan.topics, tokens.frequencies, shape) +
         schedule.lanes().size() * plan.topics * sizeof(std::int32_t);
}

void require_memory(std::uint64_t bytes) {
  if (const std::uint64_t limit = memory_limit(); bytes > limit) {
    throw InputError(fmt::format(
        "training would take about {} MB of memory, and there are {} MB; use fewer topics, or "
        "fewer words (--max-words, --min-count)",
        bytes / 1'000'000, limit / 1'000'000));
  }
}

}  // namespace polya::sampler
