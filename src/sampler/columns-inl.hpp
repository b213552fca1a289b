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

#include "sampler/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace polya::sampler::HWY_NAMESPACE {

/// Stores the running sums of `weigh(cell)` down each column, and the last of them in `totals`.
/// Adding two vectors first halves the chain of additions that each wait for the last.
template <bool kRunning = true, typename Weigh>
HWY_INLINE void sum_columns(std::size_t vectors, Weigh weigh, float* running, float* totals) {
  const std::size_t end = vectors * kWidth;
  for (std::size_t column = 0; column < kWidth; column += hn::Lanes(df)) {
    Floats sum = hn::Zero(df);
    std::size_t cell = column;
    for (; cell + kWidth < end; cell += 2 * kWidth) {
      const Floats first = weigh(cell);
      if (kRunning) hn::Store(hn::Add(sum, first), df, running + cell);
      sum = hn::Add(sum, hn::Add(first, weigh(cell + kWidth)));
      if (kRunning) hn::Store(sum, df, running + cell + kWidth);
    }
    if (cell < end) {
      sum = hn::Add(sum, weigh(cell));
      if (kRunning) hn::Store(sum, df, running + cell);
    }
    hn::Store(sum, df, totals + column);
  }
}

/// Turns a row for each lane into a vector for each column.
HWY_INLINE void load_square(const float (*rows)[kWidth], Floats* columns) {
  load_columns([&](std::size_t lane) { return &rows[lane][0]; }, columns);
  load_columns([&](std::size_t lane) { return &rows[lane][4]; }, columns + 4);
}

/// One draw for each lane, among its weights `before`, its columns and `after`, in that order.
struct ColumnDraws {
  HWY_ALIGN_MAX float totals[kGroupLanes][kWidth] = {};
  HWY_ALIGN_MAX float before[kGroupLanes] = {};
  HWY_ALIGN_MAX float after[kGroupLanes] = {};
  HWY_ALIGN_MAX std::int32_t column[kGroupLanes];  ///< kWidth where the draw fell in `after`.
  HWY_ALIGN_MAX float depth[kGroupLanes];          ///< How far into its column it fell.

  /// Returns a bit for each lane whose draw passed `before`. A float times a uniform below 1
  /// rounds to less than that float, so nothing of weight 0 is picked.
  HWY_INLINE unsigned pick(const float* uniforms) {
    unsigned passed_before = 0;
    for (std::size_t l = 0; l < kGroupLanes; l += hn::Lanes(df)) {
      Floats sums[kWidth];
      load_square(totals + l, sums);
      const Floats first = hn::Load(df, before + l);
      sums[0] = hn::Add(first, sums[0]);
#pragma GCC unroll 8
      for (std::size_t c = 1; c < kWidth; ++c) sums[c] = hn::Add(sums[c - 1], sums[c]);
      const Floats total = hn::Add(sums[kWidth - 1], hn::Load(df, after + l));
      const Floats target = hn::Mul(hn::LoadU(df, uniforms + l), total);
      std::uint8_t bits[8];
      hn::StoreMaskBits(df, hn::Le(first, target), bits);
      passed_before |= unsigned{bits[0]} << l;

      Ints columns = hn::Zero(di);
      Floats start = first;
#pragma GCC unroll 8
      for (const Floats sum : sums) {
        const auto passed = hn::Le(sum, target);
        columns = hn::Sub(columns, hn::BitCast(di, hn::VecFromMask(df, passed)));
        start = hn::IfThenElse(passed, sum, start);
      }
      hn::Store(columns, di, column + l);
      hn::Store(hn::Sub(target, start), df, depth + l);
    }
    return passed_before;
  }
};

/// The first cell of a column whose running sum exceeds `depth`, or failing that by rounding, the
/// last that has any weight. Floats of one sign are ordered as their bits are.
HWY_INLINE std::size_t find_cell(const float* running, std::size_t vectors, std::size_t column,
                                 float depth) {
  const auto bits = [=](std::size_t cell) { return std::bit_cast<std::uint32_t>(running[cell]); };
  const std::uint32_t target =
      std::min(std::bit_cast<std::uint32_t>(depth), bits((vectors - 1) * kWidth + column) - 1);
  std::size_t cell = column;
  for (; vectors > 1; vectors -= vectors / 2) {
    const std::size_t later = cell + vectors / 2 * kWidth;
    cell = bits(later - kWidth) <= target ? later : cell;
  }
  return cell;
}

/// Draws one cell in proportion to its weight, or returns `otherwise` if none has any.
HWY_INLINE std::size_t draw_cell(const float* weights, std::size_t vectors, float uniform,
                                 float* running, std::size_t otherwise) {
  HWY_ALIGN_MAX float totals[kWidth];
  sum_columns(
      vectors, [=](std::size_t k) HWY_ATTR { return hn::Load(df, weights + k); }, running, totals);
  for (std::size_t c = 1; c < kWidth; ++c) totals[c] += totals[c - 1];
  const float target = std::min(uniform, 1 - 0x1p-24F) * totals[kWidth - 1];
  std::size_t column = 0;
  for (const float total : totals) column += total <= target ? 1 : 0;
  if (column == kWidth) return otherwise;
  return find_cell(running, vectors, column, column > 0 ? target - totals[column - 1] : target);
}

}  // namespace polya::sampler::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
