// Drawing from many weights without a prefix sum as long as they are.
//
// The weights stand in kWidth columns and are summed down the columns. A draw picks a column, then
// searches its running sums. Narrower targets take a few columns at a time, and round the same.
#if defined(POLYA_SAMPLER_COLUMNS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef POLYA_SAMPLER_COLUMNS_INL
#undef POLYA_SAMPLER_COLUMNS_INL
#else
#define POLYA_SAMPLER_COLUMNS_INL
#endif

#include <algorithm>
#include <bit>
#include <numeric>

#include "sampler/kernel.hpp"
#include "sampler/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace polya::sampler::HWY_NAMESPACE {

/// Stores the running sums of `weigh(cell)` down each column, and the last of them in `totals`.
/// Adding two vectors first halves the chain of additions that each wait for the last.
template <typename Weigh>
HWY_INLINE void sum_columns(std::size_t vectors, Weigh weigh, float* running, float* totals) {
  const std::size_t end = vectors * kWidth;
  for (std::size_t column = 0; column < kWidth; column += hn::Lanes(df)) {
    Floats sum = hn::Zero(df);
    std::size_t cell = column;
    for (; cell + kWidth < end; cell += 2 * kWidth) {
      const Floats first = weigh(cell);
      hn::Store(hn::Add(sum, first), df, running + cell);
      sum = hn::Add(sum, hn::Add(first, weigh(cell + kWidth)));
      hn::Store(sum, df, running + cell + kWidth);
    }
    if (cell < end) {
      sum = hn::Add(sum, weigh(cell));
      hn::Store(sum, df, running + cell);
    }
    hn::Store(sum, df, totals + column);
  }
}

/// Turns a row for each lane into a vector for each column.
HWY_INLINE void load_square(const float (*rows)[kWidth], Floats* columns) {
  load_columns([&](std::size_t lane) { return &rows[lane][0]; }, columns);
  load_columns([&](std::size_t lane) { return &rows[lane][4]; }, columns + 4);
}

/// The first cell of a column whose running sum exceeds `depth`, or failing that by rounding, the
/// last that has any weight. Floats of one sign are ordered as their bits are. The search takes as
/// many turns as `most_vectors` needs, so that its one branch is foreseen. It may read the vector
/// before the first.
HWY_INLINE std::size_t find_cell(const float* running, std::size_t vectors,
                                 std::size_t most_vectors, std::size_t column, float depth) {
  const auto bits = [=](std::size_t cell) {
    return std::bit_cast<std::uint32_t>(running[static_cast<std::ptrdiff_t>(cell)]);
  };
  const std::size_t last = (vectors - 1) * kWidth + column;
  const std::uint32_t target = std::min(std::bit_cast<std::uint32_t>(depth), bits(last) - 1);
  std::size_t cell = column;
#pragma GCC unroll 3
  for (std::size_t turns = most_vectors - 1; turns > 0; turns /= 2, vectors -= vectors / 2) {
    const std::size_t later = cell + vectors / 2 * kWidth;
    cell = bits(later - kWidth) <= target ? later : cell;
  }
  return cell;
}

/// For a vector of lanes, the weight up to the end of each column.
struct ColumnSums {
  HWY_INLINE explicit ColumnSums(const float (*totals)[kWidth]) {
    load_square(totals, ends);
#pragma GCC unroll 8
    for (std::size_t c = 1; c < kWidth; ++c) ends[c] = hn::Add(ends[c - 1], ends[c]);
  }

  HWY_INLINE Floats total() const { return ends[kWidth - 1]; }

  Floats ends[kWidth];
};

/// Stores the sum of `weigh(cell)` over each block, in whole vectors, and returns the sum of all.
template <typename Weigh>
HWY_INLINE float sum_blocks(std::size_t cells, Weigh weigh, float* block_sums) {
  static_assert(kBlock == 4 * kWidth);
  HWY_ALIGN_MAX float totals[kWidth] = {};
  for (std::size_t first = 0; first < cells; first += kWidth * kBlock, block_sums += kWidth) {
    HWY_ALIGN_MAX float columns[kWidth][kWidth] = {};
    for (std::size_t b = 0; b < std::min(kWidth, (cells - first) / kBlock); ++b) {
      for (std::size_t c = 0; c < kWidth; c += hn::Lanes(df)) {
        const auto row = [&](std::size_t r)
                             HWY_ATTR { return weigh(first + b * kBlock + r * kWidth + c); };
        hn::Store(hn::Add(hn::Add(row(0), row(1)), hn::Add(row(2), row(3))), df, columns[b] + c);
      }
    }
    for (std::size_t b = 0; b < kWidth; b += hn::Lanes(df)) {
      const Floats sums = ColumnSums(columns + b).total();
      hn::Store(sums, df, block_sums + b);
      hn::Store(hn::Add(hn::Load(df, totals + b), sums), df, totals + b);
    }
  }
  return std::accumulate(totals, totals + kWidth, 0.0F);
}

/// One draw for each lane.
struct ColumnDraws {
  HWY_ALIGN_MAX float totals[kGroupLanes][kWidth] = {};
  HWY_ALIGN_MAX std::int32_t column[kGroupLanes];
  HWY_ALIGN_MAX float depth[kGroupLanes];  ///< How far into its column the draw fell.

  /// Picks the columns, from lane `l` on, that lie `distance` round the circle from `cells`, whose
  /// running sums are `running`. Nothing of weight 0 is picked.
  HWY_INLINE void aim(std::size_t l, const ColumnSums& sums, Ints cells, Floats running,
                      Floats distance) {
    const Ints own_column = hn::And(cells, hn::Set(di, kWidth - 1));
    Floats before = hn::Zero(df);
#pragma GCC unroll 8
    for (std::int32_t c = 0; c < std::int32_t{kWidth} - 1; ++c) {
      const auto earlier = hn::RebindMask(df, hn::Gt(own_column, hn::Set(di, c)));
      before = hn::IfThenElse(earlier, sums.ends[c], before);
    }
    const Floats under_total = hn::Mul(sums.total(), hn::Set(df, kLargestUniform));
    const Floats target =
        hn::Min(wrapped(hn::Add(hn::Add(before, running), distance), sums.total()), under_total);

    Ints columns = hn::Zero(di);
    Floats start = hn::Zero(df);
#pragma GCC unroll 8
    for (std::size_t c = 0; c < kWidth - 1; ++c) {
      const auto passed = hn::Le(sums.ends[c], target);
      columns = hn::Sub(columns, hn::BitCast(di, hn::VecFromMask(df, passed)));
      start = hn::IfThenElse(passed, sums.ends[c], start);
    }
    hn::Store(columns, di, column + l);
    hn::Store(hn::Sub(target, start), df, depth + l);
  }

  HWY_INLINE std::size_t find(std::size_t l, const float* running, std::size_t vectors,
                              std::size_t most_vectors) const {
    return find_cell(running, vectors, most_vectors, column[l], depth[l]);
  }
};

struct Found {
  std::size_t cell;
  float depth;  ///< How far into the cell's weight.
};

/// The cell that holds the point `target` of these weights. Those below 0 count as 0.
HWY_INLINE Found find_weight(const float* weights, std::size_t vectors, float target,
                             float* running) {
  HWY_ALIGN_MAX float ends[2 * kWidth];
  const auto weight = [=](std::size_t k)
                          HWY_ATTR { return hn::Max(hn::Load(df, weights + k), hn::Zero(df)); };
  sum_columns(vectors, weight, running, ends + kWidth);
  std::size_t column = 0;
  float sum = ends[0] = 0;
#pragma GCC unroll 8
  for (std::size_t c = 0; c < kWidth - 1; ++c) {
    ends[c + 1] = sum += ends[kWidth + c];
    column += sum <= target ? 1 : 0;
  }
  const float depth = target - ends[column];
  const std::size_t cell = find_cell(running, vectors, vectors, column, depth);
  return {cell, cell < kWidth ? depth : depth - running[cell - kWidth]};
}

}  // namespace polya::sampler::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
