// The Gibbs draw, for a few lanes at a time. The same bits come out on every SIMD target.
//
//   p(z = k) ∝ (n_dk + α_k) / (n_k + Vβ) · (n_wk + β)      Griffiths and Steyvers (2004)
//              `--- document factor ---'   word factor     with the token's own count left out
//
// The weights lie round a circle. A plain draw would take any point of it; this one takes a point
// in the token's own topic, and goes about half way round from there (a shifted tower; Neal 2024).
// That leaves the same distribution in place, but tokens stay put less often, and
// the chain needs a third fewer sweeps.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "polya/ids.hpp"
#include "polya/random.hpp"
#include "sampler/conditional.hpp"
#include "sampler/pages.hpp"
#include "sampler/tokens.hpp"
#include "sampler/word_table.hpp"

namespace polya::sampler {

/// Where a lane stands. It lasts from slice to slice.
struct alignas(64) LaneCursor {
  std::uint64_t token = 0;
  std::uint64_t end = 0;
  std::size_t next_document = 0;
  std::uint64_t document_begin = 0;
  std::uint64_t document_end = 0;

  /// Moves on to the next document that has tokens, and returns their topics.
  std::span<const TopicId> enter_next_document(const Tokens& tokens) {
    document_begin = document_end;
    while (document_end == document_begin) document_end = tokens.offsets[++next_document];
    return tokens.topics.span().subspan(document_begin, document_end - document_begin);
  }
};

/// The sparse kernel sums the document factors by blocks of this many topics.
inline constexpr std::size_t kBlock = 4 * kWidth;

/// The cells that a lane has for its document's counts: whole blocks.
constexpr std::size_t lane_cells(std::size_t topics) {
  return (topics + kBlock - 1) / kBlock * kBlock;
}

/// The uniforms that the sparse kernel takes for a token; the others take one.
inline constexpr std::size_t kSparseUniforms = 3;

constexpr std::size_t uniforms_per_token(Kernel kernel) {
  return kernel == Kernel::kSparse ? kSparseUniforms : 1;
}

/// One thread's working memory.
struct KernelScratch {
  explicit KernelScratch(std::size_t topics);
  std::size_t block_vectors;  ///< That each lane has in `block_sums`.
  std::size_t stride;         ///< The floats that each lane has in `factors` and in `running`.
  Pages<float> factors;
  Pages<float> block_sums;
  Pages<float> sums;
  float* running() { return sums.data() + 2 * kWidth; }  ///< A search may read before its start.
};

/// One group's work in one slice.
struct Visit {
  const Conditional& conditional;
  const WordTable& table;
  Tokens& tokens;
  std::span<LaneCursor> lanes;  ///< At most kGroupLanes, those with most tokens left first.
  std::int32_t* counts;         ///< The group's n_dk, laid out by the kernel: lane_cells() a lane.
  std::size_t steps;
  const float* uniforms;  ///< On [0, 1); uniforms_per_token() times kGroupLanes for each step.
  float shift;
  KernelScratch& scratch;
};

/// Redraws the next token of each lane once for each step, writes the changes to `moves`, which
/// has room for kGroupLanes a step, and returns how many there are.
std::size_t draw_topics(const Visit& visit, Move* moves);

struct WeightedRow {
  WordId row;
  float weight;
};

/// For clustering: sets scores[k] to by_topic[k] · Σ weight · √(count of k) over the rows. Both
/// arrays over topics have whole vectors, and `scores` one to spare.
void sum_affinities(const WordTable& table, std::span<const WeightedRow> rows,
                    std::span<const float> by_topic, float* scores);

/// The place of the first of the largest, in whole, aligned vectors.
std::size_t first_largest(std::span<const float> values);

/// Fills whole steps with uniforms on [0, 1).
void fill_uniforms(Rng rng, std::span<float> uniforms);

}  // namespace polya::sampler
