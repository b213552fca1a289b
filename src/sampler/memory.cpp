#include "sampler/memory.hpp"

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "polya/error.hpp"
#include "sampler/counts.hpp"
#include "sampler/schedule.hpp"
#include "sampler/split_merge.hpp"
#include "sampler/start.hpp"

namespace polya::sampler {
namespace {

constexpr std::uint64_t kProgramBytes = 20'000'000;  // Code, libraries and buffers.
constexpr std::uint64_t kWordBytes = 150;            // Its spelling, and its place in each index.

std::uint64_t memory_limit(std::size_t processes) {
  std::uint64_t limit = static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
  if (std::uint64_t container = 0; std::ifstream("/sys/fs/cgroup/memory.max") >> container) {
    limit = std::min(limit, container);
  }
  limit /= processes;
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit cap{}; getrlimit(resource, &cap) == 0)
      limit = std::min<std::uint64_t>(limit, cap.rlim_cur);
  }
  return limit;
}

// A row has an offset and an owner.
std::uint64_t corpus_bytes(const Corpus& outline) {
  return outline.documents.tokens.size() * sizeof(WordId) + outline.documents.size() * 12 +
         outline.vocabulary.size() * kWordBytes;
}

struct Demand {
  std::uint64_t bytes;
  std::uint64_t limit;
  std::size_t rank;
};

}  // namespace

std::uint64_t training_bytes(const CorpusView* corpus, const Share& share, const Plan& plan,
                             const TableShape& shape, std::size_t threads) {
  const ScheduleShape schedule = schedule_shape(share.all_tokens);
  const std::uint64_t lanes = std::min(share.documents(), share.size() / schedule.lane_tokens + 1);
  const std::uint64_t tokens = share.size() * (share.wide() ? 6 : 4) + share.documents() * 12;
  const std::uint64_t counts = Counts::bytes(plan.topics, share.frequencies, shape, threads) +
                               2 * share.all_tokens / schedule.slices * sizeof(Move);
  const std::uint64_t model = most_counts(share, plan.topics) * (sizeof(double) + sizeof(TopicId));
  const std::uint64_t sums = model / share.ranks.size();

  // These come one after another.
  const std::uint64_t start = start_bytes(share);
  const std::uint64_t repair = plan.fixed_priors ? 0 : split_and_merge_bytes(share, plan.topics);
  const std::uint64_t sweeps = lanes * plan.topics * sizeof(std::int32_t) + sums;
  const std::uint64_t training = tokens + std::max({start, repair, counts + sweeps});
  if (corpus == nullptr) return kProgramBytes + training;
  return kProgramBytes + corpus_bytes(corpus->outline()) + std::max(training, sums + model);
}

void require_memory(std::uint64_t bytes, Ranks& ranks) {
  Demand first{bytes, memory_limit(ranks.on_this_machine()), ranks.rank()};
  combine(ranks, first, [](Demand& demand, const Demand& later) {
    if (demand.bytes <= demand.limit) demand = later;
  });
  if (ranks.leads() && first.bytes > first.limit) {
    const bool several = ranks.size() > 1;
    throw InputError(fmt::format(
        "training would take about {} MB of memory{}, and there are {} MB; use {}fewer topics, or "
        "fewer words (--max-words, --min-count)",
        first.bytes / 1'000'000, several ? fmt::format(" on rank {}", first.rank) : "",
        first.limit / 1'000'000, several ? "more machines, " : ""));
  }
  broadcast(ranks);  // The others wait for the verdict, so that it is the only message.
}

}  // namespace polya::sampler
