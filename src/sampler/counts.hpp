// The counts that all documents share, and the rounds in which threads change them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "sampler/tokens.hpp"
#include "sampler/word_table.hpp"
#include "support/workers.hpp"

namespace polya::sampler {

class Exchange;

/// In a round, threads first run tasks, which read the counts and post moves. They then apply the
/// moves, each to its own part of the vocabulary, or all of them to its own copy of the table. Sums
/// of integers do not depend on their order, so nothing depends on which thread ran what,
/// nor on which rank: each has all the counts, and applies the moves of all.
class Counts {
 public:
  /// Every count starts at 0.
  Counts(std::size_t topics, const Share& share, std::span<const WordPrior> word_priors,
         const TableShape& shape, const Workers& workers);

  /// The memory that the tables of such counts take.
  static std::uint64_t bytes(std::size_t topics, std::span<const std::uint64_t> frequencies,
                             const TableShape& shape, std::size_t threads);

  const WordTable& table(int worker = 0) const { return tables_[copied() ? worker : 0]; }
  std::span<const std::int64_t> totals() const { return totals_; }

  struct Rounds {
    std::uint64_t count = 0;
    bool arrivals = false;  ///< Whether the moves bring tokens that were not counted before.
    std::function<std::size_t(std::uint64_t round)> tasks;
    std::function<void(std::uint64_t round, std::size_t task, int worker)> run;
    std::function<void()> prepare = [] {};  ///< Called before each round, once the totals are new.
    std::function<void()> posted = [] {};   ///< Called after the last task of each round.
  };
  void run(const Rounds& rounds);

  /// For a task: where to write at most `most` moves, and then how many it wrote.
  Move* room(int worker, std::size_t most);
  void post(int worker, std::size_t moves);

  /// Counts every token in the topic that it has.
  void count_all(const Tokens& tokens);

  /// Gives each word the form of row that suits its counts.
  void reshape();

 private:
  struct alignas(64) Outbox {
    std::vector<Move> moves;
    std::size_t size = 0;
    std::size_t claimed = 0;  // Up to here, this core has asked for the cache lines.
    Move* room(std::size_t most);
    void clear() { size = claimed = 0; }
  };

  struct alignas(64) Member {
    Outbox posted;
    std::vector<Outbox> by_part;
    std::vector<std::int64_t> total_changes;  // Made by the part of the same number.
  };

  bool copied() const { return tables_.size() > 1; }
  bool in_parts() const { return team_.size() > tables_.size(); }
  void run_here(const Rounds& rounds);
  void apply(std::size_t part, bool arrivals);
  void settle();

  const Workers& workers_;
  std::vector<WordTable> tables_;
  std::vector<std::int64_t> totals_;
  std::vector<std::uint16_t> part_of_;  // For each word.
  std::vector<Member> team_;
  std::shared_ptr<Exchange> exchange_;  // Null for one rank.
};

}  // namespace polya::sampler
