// The vector arithmetic that the kernels share, compiled once for each SIMD target.
#if defined(POLYA_SAMPLER_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef POLYA_SAMPLER_VECTORS_INL
#undef POLYA_SAMPLER_VECTORS_INL
#else
#define POLYA_SAMPLER_VECTORS_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <bit>

#include "sampler/conditional.hpp"
#include "sampler/schedule.hpp"
#include "sampler/word_table.hpp"

HWY_BEFORE_NAMESPACE();
namespace polya::sampler::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, kWidth> df;
constexpr hn::RebindToSigned<decltype(df)> di;
constexpr hn::RebindToUnsigned<decltype(df)> du;
using Floats = hn::Vec<decltype(df)>;
using Ints = hn::Vec<decltype(di)>;

/// Power, for floats and vectors alike, and at no cost in a cold chain.
template <bool kHeated>
struct Heat {
  Power power;

  HWY_INLINE float operator()(float weight) const { return kHeated ? power(weight) : weight; }

  HWY_INLINE Floats operator()(Floats weights) const {
    if constexpr (!kHeated) return weights;
    const auto scaled =
        hn::Mul(hn::ShiftRight<8>(hn::BitCast(du, weights)), hn::Set(du, power.numerator));
    return hn::BitCast(df, hn::Add(scaled, hn::Set(du, power.offset())));
  }
};

HWY_INLINE Floats load_counts(const float* cells) { return hn::Load(df, cells); }

HWY_INLINE Floats load_counts(const ShortCell* cells) {
  const hn::Rebind<std::uint16_t, decltype(df)> shorts;
  return hn::ConvertTo(df, hn::PromoteTo(di, hn::Load(shorts, cells)));
}

HWY_INLINE const ShortCell* as_shorts(const float* row) {
  return reinterpret_cast<const ShortCell*>(row);
}

/// Calls `visit` with the cells of a dense row, as the type that they have.
template <typename Visit>
HWY_INLINE void with_dense_row(WordTable::Form form, const float* row, Visit visit) {
  if (HWY_LIKELY(form == WordTable::Form::kShort)) {
    visit(as_shorts(row));
  } else {
    visit(row);
  }
}

// The halves of the entries of a sparse row.
HWY_INLINE std::uint16_t listed_count(const float* entry) { return as_shorts(entry)[0]; }
HWY_INLINE std::uint16_t listed_topic(const float* entry) { return as_shorts(entry)[1]; }

HWY_INLINE Floats listed_counts(const float* entries) {
  return hn::ConvertTo(df, hn::And(hn::BitCast(di, hn::Load(df, entries)), hn::Set(di, 0xFFFF)));
}

/// A float times this rounds to less than that float.
constexpr float kLargestUniform = 1 - 0x1p-24F;

/// A place that is less than twice round a circle of length `total`, brought onto it.
HWY_INLINE Floats wrapped(Floats place, Floats total) {
  return hn::Sub(place, hn::IfThenElseZero(hn::Ge(place, total), total));
}

/// The place that is a share `shift` of the circle further on.
HWY_INLINE Floats shifted(Floats place, Floats total, float shift) {
  return wrapped(hn::Add(place, hn::Mul(total, hn::Set(df, shift))), total);
}

HWY_INLINE unsigned bits_of(hn::Mask<decltype(df)> mask) {
  std::uint8_t bits[8];
  hn::StoreMaskBits(df, mask, bits);
  return bits[0];
}

/// The values of the topics in a vector of entries. On many processors plain loads beat the
/// gathering instruction.
HWY_INLINE Floats gather_listed(const float* values, const float* entries) {
  const auto value = [=](std::size_t lane)
                         HWY_ATTR { return hn::Set(df, values[listed_topic(entries + lane)]); };
#if HWY_TARGET == HWY_SCALAR
  return value(0);
#else
  const auto four = [=](std::size_t lane) HWY_ATTR {
    const hn::Repartition<std::uint64_t, decltype(df)> pairs;
    const auto low = hn::BitCast(pairs, hn::OddEven(value(lane + 1), value(lane)));
    const auto high = hn::BitCast(pairs, hn::OddEven(value(lane + 3), value(lane + 2)));
    return hn::BitCast(df, hn::OddEven(high, low));
  };
#if HWY_MAX_BYTES >= 32
  return hn::ConcatUpperLower(df, four(4), four(0));
#else
  return four(0);
#endif
#endif
}

/// Loads four neighbouring floats from each lane's row, turned so that each vector has one column.
template <typename RowOf>
HWY_INLINE void load_columns(RowOf row_of, Floats* columns) {
#if HWY_TARGET == HWY_SCALAR
  for (std::size_t c = 0; c < 4; ++c) columns[c] = hn::LoadU(df, row_of(0) + c);
#else
  const auto rows = [=](std::size_t l) HWY_ATTR {
#if HWY_MAX_BYTES >= 32
    const hn::Half<decltype(df)> half;
    return hn::Combine(df, hn::Load(half, row_of(l + 4)), hn::Load(half, row_of(l)));
#else
    return hn::Load(df, row_of(l));
#endif
  };
  const Floats even_low = hn::InterleaveLower(df, rows(0), rows(2));
  const Floats even_high = hn::InterleaveUpper(df, rows(0), rows(2));
  const Floats odd_low = hn::InterleaveLower(df, rows(1), rows(3));
  const Floats odd_high = hn::InterleaveUpper(df, rows(1), rows(3));
  columns[0] = hn::InterleaveLower(df, even_low, odd_low);
  columns[1] = hn::InterleaveUpper(df, even_low, odd_low);
  columns[2] = hn::InterleaveLower(df, even_high, odd_high);
  columns[3] = hn::InterleaveUpper(df, even_high, odd_high);
#endif
}

}  // namespace polya::sampler::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
