#include "corpus/read/entry_sorter.hpp"

#include <algorithm>

#include "polya/interrupt.hpp"

namespace polya {

void EntrySorter::add(MatrixEntry entry) {
  unsorted_.push_back(entry);
  if (unsorted_.size() == run_length_) end_run();
}

void EntrySorter::end_run() {
  check_interrupt();
  if (!std::ranges::is_sorted(unsorted_, {}, &MatrixEntry::row)) {
    std::ranges::sort(unsorted_, {}, &MatrixEntry::row);
  }
  const std::uint64_t begin = spool_.size();
  spool_.append(std::as_bytes(std::span(unsorted_)));
  heads_.emplace(unsorted_.front().row, runs_.size());
  read_ahead(runs_.emplace_back(Run{begin, spool_.size()}));
  unsorted_.clear();
}

void EntrySorter::read_ahead(Run& run) const {
  constexpr std::uint64_t kEntriesAhead = 2048;
  run.ahead.resize(std::min(kEntriesAhead, (run.end - run.begin) / sizeof(MatrixEntry)));
  const auto bytes = std::as_writable_bytes(std::span(run.ahead));
  spool_.read(run.begin, bytes);
  run.begin += bytes.size();
  std::ranges::reverse(run.ahead);
}

std::optional<MatrixEntry> EntrySorter::next() {
  if (!unsorted_.empty()) end_run();
  if (heads_.empty()) return std::nullopt;
  const std::size_t number = heads_.top().second;
  Run& run = runs_[number];
  const MatrixEntry entry = run.ahead.back();
  run.ahead.pop_back();
  if (run.ahead.empty()) read_ahead(run);
  if (run.ahead.empty() || run.ahead.back().row != entry.row) {
    heads_.pop();
    if (!run.ahead.empty()) heads_.emplace(run.ahead.back().row, number);
  }
  return entry;
}

}  // namespace polya
