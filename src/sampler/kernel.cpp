#include "sampler/kernel.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "sampler/schedule.hpp"

// Vectors are kept in arrays, which the scalable targets do not allow; Arm runs NEON.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | HWY_SSSE3)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sampler/kernel.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

#include "sampler/narrow_kernel-inl.hpp"
#include "sampler/sparse_kernel-inl.hpp"
#include "sampler/wide_kernel-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace polya::sampler::HWY_NAMESPACE {
namespace {

template <typename Implementation>
HWY_NOINLINE std::size_t run(const Visit& visit, Move* moves) {
  return Implementation(visit).run(moves) - moves;
}

template <bool kHeated>
std::size_t run_suitable(const Visit& visit, Move* moves) {
  switch (visit.table.kernel()) {
    case Kernel::kNarrow:
      return run<NarrowKernel<kHeated>>(visit, moves);
    case Kernel::kWide:
      return run<WideKernel<kHeated>>(visit, moves);
    default:
      return run<SparseKernel<kHeated>>(visit, moves);
  }
}

}  // namespace

std::size_t draw_topics(const Visit& visit, Move* moves) {
  return visit.conditional.power.heated() ? run_suitable<true>(visit, moves)
                                          : run_suitable<false>(visit, moves);
}

void sum_affinities(const WordTable& table, std::span<const WeightedRow> rows,
                    std::span<const float> by_topic, float* scores) {
  const Heat<true> root{kSquareRoot};
  const auto cells_of = [&](WeightedRow weighted) {
    return table.floats() + table.rows()[weighted.row].first_vector * kWidth;
  };
  for (const WeightedRow weighted : rows) __builtin_prefetch(cells_of(weighted));
  std::fill_n(scores, by_topic.size(), 0.0F);
  for (const WeightedRow weighted : rows) {
    const WordTable::Row row = table.rows()[weighted.row];
    const float* cells = cells_of(weighted);
    const auto terms = [root, weight = hn::Set(df, weighted.weight)](Floats counts)
                           HWY_ATTR { return hn::Mul(root(counts), weight); };
    for (std::size_t cell = 0; cell < row.entries; cell += hn::Lanes(df)) {
      HWY_ALIGN_MAX float listed[kWidth];
      hn::Store(terms(listed_counts(cells + cell)), df, listed);
#pragma GCC unroll 8
      for (std::size_t c = 0; c < hn::MaxLanes(df); ++c)
        scores[listed_topic(cells + cell + c)] += listed[c];
    }
    if (row.form == WordTable::Form::kSparse) continue;
    with_dense_row(row.form, cells, [=, end = by_topic.size()](const auto* counts) HWY_ATTR {
      for (std::size_t k = 0; k < end; k += hn::Lanes(df))
        hn::Store(hn::Add(hn::Load(df, scores + k), terms(load_counts(counts + k))), df,
                  scores + k);
    });
  }
  for (std::size_t k = 0; k < by_topic.size(); k += hn::Lanes(df)) {
    hn::Store(hn::Mul(hn::Load(df, scores + k), hn::LoadU(df, &by_topic[k])), df, scores + k);
  }
}

std::size_t first_largest(std::span<const float> values) {
  Floats largest = hn::Load(df, values.data());
  for (std::size_t k = 0; k < values.size(); k += hn::Lanes(df))
    largest = hn::Max(largest, hn::Load(df, &values[k]));
  largest = hn::MaxOfLanes(df, largest);
  for (std::size_t k = 0;; k += hn::Lanes(df)) {
    const auto lane = hn::FindFirstTrue(df, hn::Eq(hn::Load(df, &values[k]), largest));
    if (lane >= 0) return k + lane;
  }
}

// One xoshiro128+ generator a lane (Blackman and Vigna 2018).
void fill_uniforms(Rng rng, std::span<float> uniforms) {
  std::array<std::array<std::uint32_t, kGroupLanes>, 4> seeds;
  for (auto& seed : seeds) {
    for (std::size_t l = 0; l < kGroupLanes; l += 2) {
      const std::uint64_t bits = rng();
      seed[l] = static_cast<std::uint32_t>(bits);
      seed[l + 1] = static_cast<std::uint32_t>(bits >> 32);
    }
  }
  for (std::size_t l = 0; l < kGroupLanes; l += hn::Lanes(df)) {
    auto s0 = hn::LoadU(du, &seeds[0][l]);
    auto s1 = hn::LoadU(du, &seeds[1][l]);
    auto s2 = hn::LoadU(du, &seeds[2][l]);
    auto s3 = hn::LoadU(du, &seeds[3][l]);
    for (std::size_t at = l; at < uniforms.size(); at += kGroupLanes) {
      const auto top = hn::BitCast(di, hn::ShiftRight<8>(hn::Add(s0, s3)));
      hn::StoreU(hn::Mul(hn::ConvertTo(df, top), hn::Set(df, 0x1p-24F)), df, &uniforms[at]);
      const auto shifted = hn::ShiftLeft<9>(s1);
      s2 = hn::Xor(s2, s0);
      s3 = hn::Xor(s3, s1);
      s1 = hn::Xor(s1, s2);
      s0 = hn::Xor(s0, s3);
      s2 = hn::Xor(s2, shifted);
      s3 = hn::RotateRight<21>(s3);
    }
  }
}

}  // namespace polya::sampler::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace polya::sampler {

HWY_EXPORT(draw_topics);
HWY_EXPORT(fill_uniforms);
HWY_EXPORT(first_largest);
HWY_EXPORT(sum_affinities);

// An odd number of cache lines keeps the lanes out of each other's cache sets.
KernelScratch::KernelScratch(std::size_t topics)
    : block_vectors(vectors_for(lane_cells(topics) / kBlock)),
      stride(block_vectors * kWidth * kBlock + 2 * kWidth),
      factors(stride * kGroupLanes),
      block_sums(block_vectors * kWidth * kGroupLanes),
      sums(stride * kGroupLanes + 2 * kWidth) {}

std::size_t draw_topics(const Visit& visit, Move* moves) {
  return HWY_DYNAMIC_DISPATCH(draw_topics)(visit, moves);
}

void sum_affinities(const WordTable& table, std::span<const WeightedRow> rows,
                    std::span<const float> by_topic, float* scores) {
  HWY_DYNAMIC_DISPATCH(sum_affinities)(table, rows, by_topic, scores);
}

std::size_t first_largest(std::span<const float> values) {
  return HWY_DYNAMIC_DISPATCH(first_largest)(values);
}

void fill_uniforms(Rng rng, std::span<float> uniforms) {
  HWY_DYNAMIC_DISPATCH(fill_uniforms)(rng, uniforms);
}

}  // namespace polya::sampler
#endif
