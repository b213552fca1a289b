#include "corpus/staging.hpp"

#include "polya/interrupt.hpp"

namespace polya {
namespace {

constexpr std::uint64_t kTermsAtOnce = 64 << 10;

}  // namespace

void StagedRows::add(std::span<const TermId> terms) {
  spool_.append(std::as_bytes(terms));
  offsets_.push_back(offsets_.back() + terms.size());
}

void StagedRows::hold_out(std::span<const std::size_t> rows) {
  held_out_.assign(size(), false);
  for (const std::size_t row : rows) held_out_[row] = true;
}

void StagedRows::read(std::size_t first, std::size_t last, std::vector<TermId>& terms) const {
  terms.resize(offsets_[last] - offsets_[first]);
  spool_.read(offsets_[first] * sizeof(TermId), std::as_writable_bytes(std::span(terms)));
}

void StagedRows::for_each(const Visitor& visit) const {
  std::vector<TermId> terms;
  for (std::size_t row = 0; row < size();) {
    check_interrupt();
    const std::uint64_t start = offsets_[row];
    std::size_t last = row + 1;
    while (last < size() && offsets_[last] - start < kTermsAtOnce) ++last;
    read(row, last, terms);
    for (; row < last; ++row) {
      visit(row,
            std::span(terms).subspan(offsets_[row] - start, offsets_[row + 1] - offsets_[row]));
    }
  }
}

void StagedRows::for_each_training(const Visitor& visit) const {
  for_each([&](std::size_t row, std::span<const TermId> terms) {
    if (!is_held_out(row)) visit(row, terms);
  });
}

void StagedRows::sample_training(std::size_t rows, const Visitor& visit) const {
  // One row from each stretch, at random: a fixed stride could fall in step with the input.
  const std::size_t stretch = size() / rows + 1;
  Rng rng(kDefaultSeed);
  std::vector<TermId> terms;
  for (std::size_t start = 0; start < size(); start += stretch) {
    const std::size_t row = start + rng.below(stretch);
    if (row >= size() || is_held_out(row)) continue;
    read(row, row + 1, terms);
    visit(row, terms);
  }
}

}  // namespace polya
