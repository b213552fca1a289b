#include "sampler/counts.hpp"

#include <algorithm>
#include <utility>

#include "sampler/phases.hpp"

namespace polya::sampler {
namespace {

constexpr std::size_t kWordsPerTask = 256;
constexpr std::uint64_t kTokensPerTask = 2048;
constexpr std::uint64_t kTasksPerRound = 128;
constexpr std::uint64_t kRunsPerPart = 16;

// Runs of neighbouring words, with equal numbers of tokens, are dealt to the parts in turn.
std::vector<std::uint16_t> deal_words(std::span<const std::uint64_t> frequencies,
                                      std::size_t parts) {
  std::uint64_t tokens = 0;
  for (const std::uint64_t frequency : frequencies) tokens += frequency;
  const std::uint64_t run = tokens / (parts * kRunsPerPart) + 1;
  std::vector<std::uint16_t> part_of;
  part_of.reserve(frequencies.size());
  std::uint64_t before = 0;
  for (const std::uint64_t frequency : frequencies) {
    part_of.push_back(static_cast<std::uint16_t>((before + frequency / 2) / run % parts));
    before += frequency;
  }
  return part_of;
}

}  // namespace

Move* Counts::Outbox::room(std::size_t most) {
  if (moves.size() < size + most) moves.resize(2 * (size + most));
  return moves.data() + size;
}

Counts::Counts(std::size_t topics, const Tokens& tokens, std::span<const WordPrior> word_priors,
               const TableShape& shape, const Workers& workers)
    : workers_(workers),
      table_(topics, tokens.frequencies, word_priors, shape),
      totals_(topics),
      part_of_(deal_words(tokens.frequencies, workers.size())),
      team_(workers.size()) {
  for (Member& member : team_) {
    member.by_part.resize(team_.size());
    member.total_changes.resize(topics + kWidth);  // The spare cells keep threads a line apart.
  }
}

Move* Counts::room(int worker, std::size_t most) {
  Member& member = team_[worker];
  return (team_.size() == 1 ? member.by_part.front() : member.unsorted).room(most);
}

void Counts::post(int worker, std::size_t moves) {
  Member& member = team_[worker];
  if (team_.size() == 1) {
    member.by_part.front().size += moves;
    return;
  }
  for (Outbox& part : member.by_part) part.room(moves);
  for (const Move& move : std::span(member.unsorted.moves).first(moves)) {
    Outbox& part = member.by_part[part_of_[move.word]];
    part.moves[part.size++] = move;
  }
}

void Counts::apply(std::size_t part, bool arrivals) {
  std::int64_t* changes = team_[part].total_changes.data();
  for (const Member& member : team_) {
    __builtin_prefetch(&member.by_part[part], 1);
  }
  for (Member& member : team_) {
    Outbox& outbox = member.by_part[part];
    const std::span moves(outbox.moves.data(), std::exchange(outbox.size, 0));
    if (arrivals) {
      table_.add(moves, changes);
    } else {
      table_.apply(moves, changes);
    }
  }
}

void Counts::run(const Rounds& rounds) {
  const auto posting = [](std::uint64_t phase) { return phase % 2 == 0; };
  const auto tasks = [&](std::uint64_t phase) {
    return posting(phase) ? rounds.tasks(phase / 2) : team_.size();
  };
  const auto run_task = [&](std::uint64_t phase, std::size_t task, int worker) {
    if (posting(phase)) {
      rounds.run(phase / 2, task, worker);
    } else {
      apply(task, rounds.arrivals);
    }
  };
  const auto finish = [&](std::uint64_t phase) {
    if (posting(phase)) return;
    for (Member& member : team_) {
      for (std::size_t k = 0; k < totals_.size(); ++k) {
        totals_[k] += std::exchange(member.total_changes[k], 0);
      }
    }
    rounds.prepare();
  };
  rounds.prepare();
  run_phases(workers_,
             {.count = 2 * rounds.count, .tasks = tasks, .run = run_task, .finish = finish});
}

void Counts::count_all(const Tokens& tokens) {
  const auto post_tokens = [&](std::uint64_t round, std::size_t task, int worker) {
    const std::uint64_t begin =
        std::min(tokens.size(), (round * kTasksPerRound + task) * kTokensPerTask);
    const std::uint64_t end = std::min(tokens.size(), begin + kTokensPerTask);
    Move* arrivals = room(worker, end - begin);
    for (std::uint64_t t = begin; t < end; ++t)
      *arrivals++ = {tokens.words()[t], 0, tokens.topics[t]};
    post(worker, end - begin);
  };
  run({.count = tokens.size() / (kTasksPerRound * kTokensPerTask) + 1,
       .arrivals = true,
       .tasks = [](std::uint64_t) { return kTasksPerRound; },
       .run = post_tokens});
}

void Counts::reshape() {
  if (table_.all_dense()) return;
  workers_.for_ranges(table_.words(), kWordsPerTask, [&](std::size_t begin, std::size_t end, int) {
    table_.reshape(static_cast<WordId>(begin), static_cast<WordId>(end));
  });
}

}  // namespace polya::sampler
