// The vector arithmetic that both fitters use, compiled once for each SIMD target.
#if defined(POLYA_MODEL_ARITHMETIC_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef POLYA_MODEL_ARITHMETIC_INL
#undef POLYA_MODEL_ARITHMETIC_INL
#else
#define POLYA_MODEL_ARITHMETIC_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cstddef>

HWY_BEFORE_NAMESPACE();
namespace polya::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Fills a row with the vectors `value(k)`, and gives its sum: down each of 8 or 16 logical lanes,
/// then across them, which is the same order on every target.
template <std::size_t kLanes, typename Value>
HWY_INLINE float store_and_sum(std::size_t width, float* row, const Value& value) {
  constexpr hn::CappedTag<float, kLanes> kWhole;
  alignas(64) std::array<float, kLanes> lanes;
  for (std::size_t lane = 0; lane < kLanes; lane += hn::Lanes(kWhole)) {
    auto sum = hn::Zero(kWhole);
    for (std::size_t k = lane; k < width; k += kLanes) {
      const auto values = value(k);
      hn::Store(values, kWhole, row + k);
      sum = hn::Add(sum, values);
    }
    hn::Store(sum, kWhole, &lanes[lane]);
  }
  constexpr hn::CappedTag<float, 4> kFour;
  for (std::size_t i = 0; i < 4; i += hn::Lanes(kFour)) {
    auto sum = hn::Add(hn::Load(kFour, &lanes[i]), hn::Load(kFour, &lanes[i + 4]));
    if constexpr (kLanes == 16) {
      sum = hn::Add(sum, hn::Add(hn::Load(kFour, &lanes[i + 8]), hn::Load(kFour, &lanes[i + 12])));
    }
    hn::Store(sum, kFour, &lanes[i]);
  }
  return (lanes[0] + lanes[1]) + (lanes[2] + lanes[3]);
}

/// The tokens that moved between two rows of counts. It uses up the earlier row.
template <std::size_t kLanes>
HWY_INLINE float moved_tokens(std::size_t width, const float* counts, float* earlier) {
  const auto change = [=](std::size_t k) HWY_ATTR {
    constexpr hn::CappedTag<float, kLanes> kWhole;
    return hn::AbsDiff(hn::Load(kWhole, counts + k), hn::Load(kWhole, earlier + k));
  };
  return store_and_sum<kLanes>(width, earlier, change) / 2;
}

/// A long document's counts creep one way for many passes. Weighing them as if they had gone on a
/// little further halves the passes. This is the part to add, which is 0 once they rest.
template <typename Floats>
HWY_INLINE Floats trend_of(Floats counts, Floats earlier_counts) {
  const hn::DFromV<Floats> floats;
  const auto now = hn::Add(hn::Abs(counts), hn::Set(floats, 1));
  const auto earlier = hn::Add(hn::Abs(earlier_counts), hn::Set(floats, 1));
  return hn::Mul(hn::Set(floats, 0.6F), hn::Div(hn::Sub(now, earlier), hn::Add(now, earlier)));
}

}  // namespace polya::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
