// Passing the moves of each round of Counts between ranks, so that all have the same counts.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "sampler/counts.hpp"
#include "sampler/packets.hpp"
#include "sampler/ranks.hpp"

namespace polya::sampler {

/// Moves leave in packets while tasks still run, and a rank applies its own while the others' come.
///
/// Every rank receives every move, so many ranks would do little else. Where words are frequent
/// most moves cancel: they then go first to a rank that looks after their word, which shares only
/// the fewest moves that have the same effect.
class Exchange {
 public:
  Exchange(const Share& share, std::size_t topics, int workers);

  /// Rounds for `counts` to run in place of `rounds`: two or three steps for each of those.
  Counts::Rounds in_steps(const Counts::Rounds& rounds, Counts& counts);

  /// Takes the moves that a task has posted. Returns whether they are to be applied here.
  bool pass_on(int worker, std::span<const Move> moves);

 private:
  enum class Step : std::uint8_t {
    kRoute,  // Moves go to the rank of their word.
    kShare,  // Moves go to every rank.
    kTake    // The moves that others shared are applied.
  };

  struct alignas(64) Member {
    std::vector<Move> shared;
    std::vector<std::vector<Move>> routed;  // For each rank.
  };

  void share(std::vector<Move>& moves, bool last);
  void route(std::vector<Move>& moves, std::size_t rank, bool last);
  void send_the_rest();
  void receive_all();

  void post_packets(std::size_t task, int worker, Counts& counts) const;
  void post_net_moves(std::size_t task, int worker, Counts& counts) const;

  Ranks& ranks_;
  std::size_t topics_;
  std::size_t words_;
  bool nets_;
  PacketFormat format_;
  std::vector<Member> team_;
  std::vector<Message> packets_;  // Those of the step before.
  std::vector<Step> steps_;
  std::size_t step_ = 0;
};

/// Writes the fewest moves that change the counts as those of one word do, and returns their end.
/// `changes` has a 0 for each topic, before and after.
Move* net_moves(std::span<const Move> moves, std::span<std::int64_t> changes, Move* out);

}  // namespace polya::sampler
