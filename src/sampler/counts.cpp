#include "sampler/counts.hpp"

#include <algorithm>
#include <utility>

#include "sampler/exchange.hpp"
#include "sampler/phases.hpp"
#include "sampler/word_blocks.hpp"

namespace polya::sampler {
namespace {

constexpr std::uint64_t kTokensPerTask = 512;
constexpr std::uint64_t kTasksPerRound = 128;
constexpr std::uint64_t kRunsPerPart = 16;
constexpr std::size_t kMovesPerLine = 64 / sizeof(Move);
constexpr std::size_t kClaimAhead = 16 * kMovesPerLine;

// Rows that one core changes and another reads must travel between their caches in every round,
// which can cost more than the draws. A few threads do better to apply every move each, unless
// some rows are lists, in which a move is dear.
constexpr std::size_t kMostCopies = 4;
constexpr std::uint64_t kMostCopiedBytes = 64'000'000;

std::size_t copies_for(std::size_t threads, const TableShape& shape, std::uint64_t table_bytes) {
  const bool few = threads <= kMostCopies && (threads - 1) * table_bytes <= kMostCopiedBytes;
  return few && shape.all_dense() ? threads : 1;
}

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
  const std::size_t ahead = size + most + kClaimAhead;
  if (moves.size() < ahead) moves.resize(2 * ahead);
  // Other cores read these lines in the last round, and each store would wait to get one back.
  for (const std::size_t end = std::min(ahead, size + 2 * kClaimAhead); claimed < end;
       claimed += kMovesPerLine)
    __builtin_prefetch(&moves[claimed], 1);
  return moves.data() + size;
}

Counts::Counts(std::size_t topics, const Share& share, std::span<const WordPrior> word_priors,
               const TableShape& shape, const Workers& workers)
    : workers_(workers), totals_(topics), team_(workers.size()) {
  const std::size_t copies =
      copies_for(team_.size(), shape, WordTable::bytes(topics, share.frequencies, shape));
  while (tables_.size() < copies)
    tables_.emplace_back(topics, share.frequencies, word_priors, shape);
  if (share.ranks.size() > 1) exchange_ = std::make_shared<Exchange>(share, topics, workers.size());
  if (in_parts()) part_of_ = deal_words(share.frequencies, team_.size());
  for (Member& member : team_) {
    member.by_part.resize(in_parts() ? team_.size() : 0);
    member.total_changes.resize(topics + kWidth);  // The spare cells keep threads a line apart.
  }
}

std::uint64_t Counts::bytes(std::size_t topics, std::span<const std::uint64_t> frequencies,
                            const TableShape& shape, std::size_t threads) {
  const std::uint64_t table = WordTable::bytes(topics, frequencies, shape);
  return copies_for(threads, shape, table) * table;
}

Move* Counts::room(int worker, std::size_t most) { return team_[worker].posted.room(most); }

void Counts::post(int worker, std::size_t moves) {
  Member& member = team_[worker];
  if (exchange_ && !exchange_->pass_on(worker, {room(worker, 0), moves})) return;
  if (!in_parts()) {
    member.posted.size += moves;
    return;
  }
  for (Outbox& part : member.by_part) part.room(moves);
  for (const Move& move : std::span(member.posted.moves).first(moves)) {
    Outbox& part = member.by_part[part_of_[move.word]];
    part.moves[part.size++] = move;
  }
}

void Counts::apply(std::size_t part, bool arrivals) {
  WordTable& table = tables_[copied() ? part : 0];
  std::int64_t* changes = team_[part].total_changes.data();
  const auto moves_of = [&](const Member& member) {
    const Outbox& outbox = in_parts() ? member.by_part[part] : member.posted;
    return std::span(outbox.moves).first(outbox.size);
  };
  for (const Member& member : team_) {
    const auto moves = moves_of(member);
    for (std::size_t m = 0; m < std::min<std::size_t>(moves.size(), 64); m += 8)
      __builtin_prefetch(&moves[m]);
  }
  for (Member& member : team_) {
    if (arrivals) {
      table.add(moves_of(member), changes);
    } else {
      table.apply(moves_of(member), changes);
    }
    if (in_parts()) member.by_part[part].clear();
  }
}

void Counts::settle() {
  // Every copy has seen every move, so the first one's changes are all there are.
  for (Member& member : std::span(team_).first(in_parts() ? team_.size() : 1)) {
    for (std::size_t k = 0; k < totals_.size(); ++k)
      totals_[k] += std::exchange(member.total_changes[k], 0);
  }
  if (in_parts()) return;
  for (Member& member : team_) member.posted.clear();
}

void Counts::run(const Rounds& rounds) {
  run_here(exchange_ ? exchange_->in_steps(rounds, *this) : rounds);
}

void Counts::run_here(const Rounds& rounds) {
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
    if (posting(phase)) return rounds.posted();
    settle();
    rounds.prepare();
  };
  rounds.prepare();
  run_phases(workers_,
             {.count = 2 * rounds.count, .tasks = tasks, .run = run_task, .finish = finish});
}

void Counts::count_all(const Tokens& tokens) {
  const std::uint64_t rounds = tokens.all_tokens / (kTasksPerRound * kTokensPerTask) + 1;
  const std::uint64_t per_task = tokens.size() / (rounds * kTasksPerRound) + 1;
  const auto post_tokens = [&](std::uint64_t round, std::size_t task, int worker) {
    const std::uint64_t begin = std::min(tokens.size(), (round * kTasksPerRound + task) * per_task);
    const std::uint64_t end = std::min(tokens.size(), begin + per_task);
    Move* arrivals = room(worker, end - begin);
    for (std::uint64_t t = begin; t < end; ++t)
      *arrivals++ = {tokens.words()[t], 0, tokens.topics[t]};
    post(worker, end - begin);
  };
  run({.count = rounds,
       .arrivals = true,
       .tasks = [](std::uint64_t) { return kTasksPerRound; },
       .run = post_tokens});
}

void Counts::reshape() {
  if (table().all_dense()) return;
  for_own_blocks(table().words(), workers_, alone(),
                 [&](WordBlock block, int) { tables_.front().reshape(block.begin, block.end); });
}

}  // namespace polya::sampler
