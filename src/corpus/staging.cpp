#include "corpus/staging.hpp"

#include <algorithm>

#include "polya/corpus.hpp"
#include "polya/interrupt.hpp"

namespace polya {
namespace {

constexpr std::uint64_t kTermsAtOnce = 64 << 10;
constexpr std::size_t kRowsAtOnce = 16 << 10;
constexpr std::size_t kBlocksPerWorker = 4;

/// Some rows on their way from a worker to the caller. Aligned so that threads share no cache line.
struct alignas(64) Block {
  std::size_t first = 0;
  std::size_t last = 0;
  std::vector<TermId> terms;
  std::vector<std::uint32_t> numbers;
  Documents converted;
};

}  // namespace

void StagedRows::add(std::span<const TermId> terms) {
  spool_.append(std::as_bytes(terms));
  offsets_.push_back(offsets_.back() + terms.size());
}

void StagedRows::hold_out(std::span<const std::size_t> rows) {
  held_out_.assign(size(), false);
  for (const std::size_t row : rows) held_out_[row] = true;
}

std::size_t StagedRows::end_of_block(std::size_t first) const {
  const std::size_t most = std::min(size(), first + kRowsAtOnce);
  std::size_t last = first;
  while (last < most && offsets_[last] - offsets_[first] < kTermsAtOnce) ++last;
  return last;
}

void StagedRows::read(std::size_t first, std::size_t last, std::vector<TermId>& terms,
                      const Visitor& visit) const {
  const std::uint64_t start = offsets_[first];
  terms.resize(offsets_[last] - start);
  spool_.read(start * sizeof(TermId), std::as_writable_bytes(std::span(terms)));
  for (std::size_t row = first; row < last; ++row) {
    visit(row, std::span(terms).subspan(offsets_[row] - start, offsets_[row + 1] - offsets_[row]));
  }
}

void StagedRows::for_each(const Visitor& visit) const {
  std::vector<TermId> terms;
  for (std::size_t first = 0, last = 0; first < size(); first = last) {
    check_interrupt();
    last = end_of_block(first);
    read(first, last, terms, visit);
  }
}

void StagedRows::for_each_converted(const Workers& workers, const Converter& convert,
                                    const Visitor& visit) const {
  std::vector<Block> blocks(workers.size() == 1 ? 1 : kBlocksPerWorker * workers.size());
  const auto convert_block = [&](std::size_t number, int worker) {
    Block& block = blocks[number];
    block.converted.tokens.clear();
    block.converted.offsets.resize(1);
    read(block.first, block.last, block.terms, [&](std::size_t row, std::span<const TermId> terms) {
      convert(row, terms, block.numbers, worker);
      block.converted.push_back(block.numbers);
    });
  };
  for (std::size_t next = 0; next < size();) {
    check_interrupt();
    std::size_t used = 0;
    for (; used < blocks.size() && next < size(); ++used) {
      blocks[used].first = next;
      blocks[used].last = next = end_of_block(next);
    }
    workers.for_each(used, convert_block);
    for (const Block& block : std::span(blocks).first(used)) {
      for (std::size_t row = block.first; row < block.last; ++row) {
        visit(row, block.converted[row - block.first]);
      }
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
    read(row, row + 1, terms, visit);
  }
}

}  // namespace polya
