#include "sampler/exchange.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "sampler/schedule.hpp"

namespace polya::sampler {
namespace {

constexpr std::size_t kPacketMoves = 4096;

// Netting costs a sort and a second wait, which few ranks, or rare words, do not repay.
constexpr std::size_t kNettingRanks = 4;
constexpr std::uint64_t kNettingTokensPerWord = 4;  // In a slice.

}  // namespace

Move* net_moves(std::span<const Move> moves, std::span<std::int64_t> changes, Move* out) {
  for (const Move& move : moves) {
    --changes[move.from];
    ++changes[move.to];
  }
  auto gaining = moves.begin();
  for (const Move& losing : moves) {
    if (changes[losing.from] >= 0) continue;
    while (changes[gaining->to] <= 0) ++gaining;
    ++changes[losing.from];
    --changes[gaining->to];
    *out++ = {losing.word, losing.from, gaining->to};
  }
  return out;
}

Exchange::Exchange(const Share& share, std::size_t topics, int workers)
    : ranks_(share.ranks),
      topics_(topics),
      words_(share.frequencies.size()),
      nets_(ranks_.size() >= kNettingRanks &&
            share.all_tokens / schedule_shape(share.all_tokens).slices >=
                kNettingTokensPerWord * words_),
      format_(words_, topics),
      team_(workers, {.routed = std::vector<std::vector<Move>>(ranks_.size())}) {}

Counts::Rounds Exchange::in_steps(const Counts::Rounds& rounds, Counts& counts) {
  steps_ = {Step::kShare, Step::kTake};
  if (nets_ && !rounds.arrivals) steps_.insert(steps_.begin(), Step::kRoute);
  const std::size_t steps = steps_.size();
  step_ = steps - 1;
  const auto tasks = [this, &rounds, steps](std::uint64_t step) {
    // A rank that has no work still takes every step.
    return step % steps == 0 ? std::max<std::size_t>(1, rounds.tasks(step / steps)) : team_.size();
  };
  const auto run = [this, &rounds, &counts, steps](std::uint64_t step, std::size_t task, int w) {
    if (step_ == 0) {
      if (task < rounds.tasks(step / steps)) rounds.run(step / steps, task, w);
    } else if (steps_[step_] == Step::kShare) {
      post_net_moves(task, w, counts);
    } else {
      post_packets(task, w, counts);
    }
  };
  const auto prepare = [this, &rounds] {
    step_ = (step_ + 1) % steps_.size();
    if (step_ == 0) {
      rounds.prepare();
    } else {
      receive_all();
    }
  };
  return {.count = rounds.count * steps,
          .arrivals = rounds.arrivals,
          .tasks = tasks,
          .run = run,
          .prepare = prepare,
          .posted = [this] { send_the_rest(); }};
}

bool Exchange::pass_on(int worker, std::span<const Move> moves) {
  Member& member = team_[worker];
  if (steps_[step_] == Step::kShare) {
    member.shared.insert(member.shared.end(), moves.begin(), moves.end());
    if (member.shared.size() >= kPacketMoves) share(member.shared, false);
  } else if (steps_[step_] == Step::kRoute) {
    const auto ranks = static_cast<WordId>(ranks_.size());
    for (const Move& move : moves) {
      const std::size_t rank = move.word % ranks;
      std::vector<Move>& routed = member.routed[rank];
      routed.push_back(move);
      if (routed.size() >= kPacketMoves) route(routed, rank, false);
    }
  }
  return steps_[step_] != Step::kRoute;
}

void Exchange::share(std::vector<Move>& moves, bool last) {
  const auto packet = format_.pack(moves, last);
  moves.clear();
  for (std::size_t turn = 1; turn < ranks_.size(); ++turn)
    ranks_.send((ranks_.rank() + turn) % ranks_.size(), packet);
  ranks_.poll();
}

void Exchange::route(std::vector<Move>& moves, std::size_t rank, bool last) {
  ranks_.send(rank, format_.pack(moves, last));
  moves.clear();
  ranks_.poll();
}

void Exchange::send_the_rest() {
  const auto gathered = [&](auto moves_of) -> std::vector<Move>& {
    std::vector<Move>& all = moves_of(team_.front());
    for (Member& member : std::span(team_).subspan(1)) {
      all.insert(all.end(), moves_of(member).begin(), moves_of(member).end());
      moves_of(member).clear();
    }
    return all;
  };
  if (steps_[step_] == Step::kShare) {
    share(gathered([](Member & member) -> auto& { return member.shared; }), true);
  } else if (steps_[step_] == Step::kRoute) {
    for (std::size_t rank = 0; rank < ranks_.size(); ++rank)
      route(gathered([&](Member & member) -> auto& { return member.routed[rank]; }), rank, true);
  }
}

void Exchange::receive_all() {
  packets_.clear();
  for (std::size_t rank = 0; rank < ranks_.size(); ++rank) {
    if (rank == ranks_.rank() && steps_[step_] == Step::kTake) continue;
    do {
      packets_.push_back(ranks_.receive(rank));
    } while (!PacketFormat::is_last(packets_.back()));
  }
  ranks_.flush();
}

void Exchange::post_packets(std::size_t task, int worker, Counts& counts) const {
  for (std::size_t p = task; p < packets_.size(); p += team_.size()) {
    const std::size_t moves = format_.moves_in(packets_[p]);
    format_.unpack(packets_[p], counts.room(worker, moves));
    counts.post(worker, moves);
  }
}

// This rank's words go to the tasks in turn, and a counting sort brings each one's moves together.
void Exchange::post_net_moves(std::size_t task, int worker, Counts& counts) const {
  const auto stride = static_cast<WordId>(ranks_.size() * team_.size());
  const std::size_t first_word = task * ranks_.size() + ranks_.rank();
  std::vector<Move> moves;
  for (const Message& packet : packets_) {
    const auto known = std::ssize(moves);
    moves.resize(known + format_.moves_in(packet));
    format_.unpack(packet, moves.data() + known);
    const auto of_another = [&](const Move& move) { return move.word % stride != first_word; };
    moves.erase(std::remove_if(moves.begin() + known, moves.end(), of_another), moves.end());
  }
  std::vector<std::size_t> ends(words_ / stride + 1);
  for (const Move& move : moves) ++ends[move.word / stride];
  std::exclusive_scan(ends.begin(), ends.end(), ends.begin(), std::size_t{0});
  std::vector<Move> sorted(moves.size());
  for (const Move& move : moves) sorted[ends[move.word / stride]++] = move;

  std::vector<std::int64_t> changes(topics_);
  std::size_t begin = 0;
  for (const std::size_t end : ends) {
    if (begin == end) continue;
    Move* const room = counts.room(worker, end - begin);
    const auto of_word = std::span(sorted).first(end).subspan(std::exchange(begin, end));
    counts.post(worker, net_moves(of_word, changes, room) - room);
  }
}

}  // namespace polya::sampler
