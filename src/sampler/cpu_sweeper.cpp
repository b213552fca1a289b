#include "sampler/cpu_sweeper.hpp"

#include <algorithm>
#include <utility>

#include "polya/interrupt.hpp"
#include "sampler/tallies.hpp"

namespace polya::sampler {
namespace {

LaneCursor start_of(const Lane& lane) {
  return {.token = lane.first_token,
          .end = lane.first_token + lane.tokens,
          .next_document = lane.first_document,
          .document_begin = lane.first_token,
          .document_end = lane.first_token};
}

}  // namespace

CpuSweeper::CpuSweeper(Tokens& tokens, Counts counts, Schedule schedule, const Workers& workers,
                       bool interruptible)
    : tokens_(tokens),
      counts_(std::move(counts)),
      schedule_(std::move(schedule)),
      workers_(workers),
      interruptible_(interruptible),
      group_cells_(kGroupLanes * lane_cells(counts_.totals().size())),
      groups_per_worker_(schedule_.groups() / workers.size() + 1),
      cursors_(groups_per_worker_ * workers.size() * kGroupLanes),
      document_counts_(groups_per_worker_ * workers.size() * group_cells_) {
  for (int w = 0; w < workers.size(); ++w)
    scratch_.push_back({KernelScratch(counts_.totals().size())});
}

void CpuSweeper::sweep(const Priors& priors, Power power, Rng rng) {
  counts_.reshape();
  Conditional conditional(priors, counts_.table().words(), power);
  const auto draw_group = [&](std::uint64_t slice, std::size_t group, int worker) {
    if (interruptible_ && group < scratch_.size()) check_interrupt();
    draw(group, slice, conditional, rng, worker);
  };
  counts_.run({.count = schedule_.slices(),
               .tasks = [&](std::uint64_t) { return schedule_.groups(); },
               .run = draw_group,
               .prepare = [&] { conditional.set_totals(counts_.totals()); }});
}

// The groups that one worker mostly runs lie together: a core that reads ahead on its own would
// otherwise take another's cache lines.
std::size_t CpuSweeper::place_of(std::size_t group) const {
  return group % scratch_.size() * groups_per_worker_ + group / scratch_.size();
}

// The lanes are too many, and their steps too few, for the processor to see the pattern itself.
void CpuSweeper::prefetch_tokens(std::size_t group, std::uint64_t slice) const {
  constexpr std::uint64_t kPerLine = 32;
  if (group >= schedule_.groups()) return;
  const std::uint64_t step = schedule_.steps(group, slice).begin;
  for (const Lane& lane : schedule_.lanes(group)) {
    const std::uint64_t token = lane.first_token + step;
    for (std::uint64_t line = 0; line < 2; ++line)
      __builtin_prefetch(tokens_.low.data() + token + line * kPerLine, 0, 2);
    for (std::uint64_t line = 0; line < 4; ++line)
      __builtin_prefetch(tokens_.topics.data() + token + line * kPerLine, 0, 2);
  }
}

void CpuSweeper::draw(std::size_t group, std::uint64_t slice, const Conditional& conditional,
                      Rng rng, int worker) {
  const std::span lanes = schedule_.lanes(group);
  const std::span cursors(&cursors_[place_of(group) * kGroupLanes], lanes.size());
  if (slice == 0) std::ranges::transform(lanes, cursors.begin(), start_of);
  const auto [begin, end] = schedule_.steps(group, slice);
  if (begin == end) return;
  prefetch_tokens(group + scratch_.size(), slice);
  Scratch& scratch = scratch_[worker];
  const std::size_t draws = (end - begin) * kGroupLanes;
  scratch.uniforms.resize(draws * uniforms_per_token(counts_.table().kernel()) + kGroupLanes);
  fill_uniforms(rng.stream(slice).stream(schedule_.number(group)), scratch.uniforms);
  const Visit visit{.conditional = conditional,
                    .table = counts_.table(worker),
                    .tokens = tokens_,
                    .lanes = cursors,
                    .counts = &document_counts_[place_of(group) * group_cells_],
                    .steps = end - begin,
                    .uniforms = scratch.uniforms.data(),
                    .shift = shift_for(scratch.uniforms.back()),
                    .scratch = scratch.kernel};
  counts_.post(worker, draw_topics(visit, counts_.room(worker, draws)));
}

Tallies CpuSweeper::tallies(const Priors& priors) {
  return {tally_documents(tokens_, counts_.totals().size(), workers_),
          tally_topics(counts_.table(), priors.word_priors, workers_, tokens_.ranks)};
}

void CpuSweeper::add_counts_to(Average& average) {
  average.add(
      [&](WordBlock block) { return list_counts(counts_.table(), block.begin, block.end); });
}

}  // namespace polya::sampler
