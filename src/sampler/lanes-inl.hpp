// What the kernels for many topics share. A vector holds neighbouring topics of one token.
//
// A draw waits on the last one's counts, so each stage runs over a token from every lane. The
// token's own topic is weighed apart, by the exact formula: about half of all draws keep it, and
// then need no search and change no count.
#if defined(POLYA_SAMPLER_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef POLYA_SAMPLER_LANES_INL
#undef POLYA_SAMPLER_LANES_INL
#else
#define POLYA_SAMPLER_LANES_INL
#endif

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "sampler/columns-inl.hpp"
#include "sampler/kernel.hpp"

HWY_BEFORE_NAMESPACE();
namespace polya::sampler::HWY_NAMESPACE {

/// The places of the set bits of a number, for a range-based loop.
struct SetBits {
  unsigned bits;
  SetBits begin() const { return *this; }
  static SetBits end() { return {0}; }
  bool operator==(const SetBits&) const = default;
  std::size_t operator*() const { return std::countr_zero(bits); }
  void operator++() { bits &= bits - 1; }
};

/// The document that each lane is in. With `kSummed`, sums of its factors are kept too.
template <bool kHeated, bool kSummed>
class Lanes {
 protected:
  struct alignas(64) Lane {
    std::uint64_t first_token;
    std::int32_t* counts;
    float* factors;  ///< The document factor of each topic; 0 for the token's own while it is out.
    float* block_sums;
    float* running;
    const float* row;
    const float* next_row;
    std::uint16_t entries;  ///< Of a sparse row, which has at least the token's own.
    WordTable::Form form;
    std::uint16_t next_entries;
    WordTable::Form next_form;
  };

  /// The topic that each lane's token has.
  struct Own {
    HWY_ALIGN_MAX std::uint32_t topic[kGroupLanes] = {};
    HWY_ALIGN_MAX float factor[kGroupLanes] = {};  ///< With the token counted.
    HWY_ALIGN_MAX std::int32_t in_document[kGroupLanes] = {};
    HWY_ALIGN_MAX float in_word[kGroupLanes] = {};
    HWY_ALIGN_MAX std::int32_t cell[kGroupLanes] = {};  ///< Its place in the word's row,
    HWY_ALIGN_MAX float running[kGroupLanes] = {};      ///< and the running sum there.
  };

  explicit Lanes(const Visit& visit)
      : visit_(visit),
        heat_{visit.conditional.power},
        beta_(visit.conditional.beta),
        vectors_(vectors_for(visit.conditional.topics)),
        lane_cells_(lane_cells(visit.conditional.topics)),
        constants_(visit.conditional.by_topic.data()),
        cells_(visit.table.floats()),
        words_(visit.tokens.words()),
        topics_(visit.tokens.topics.data()) {}

  /// Calls `open(lane)` for each lane that has tokens left, and then `draw(step)` for each step.
  template <typename Open, typename Draw>
  HWY_INLINE void walk(Open open, Draw draw) {
    for (const LaneCursor& cursor : visit_.lanes) {
      if (cursor.token == cursor.end) break;
      KernelScratch& scratch = visit_.scratch;
      Lane& lane = lanes_[active_];
      lane = {.first_token = cursor.token,
              .counts = visit_.counts + active_ * lane_cells_,
              .factors = scratch.factors.data() + active_ * scratch.stride,
              .block_sums = scratch.block_sums.data() + active_ * scratch.block_vectors * kWidth,
              .running = scratch.running() + active_ * scratch.stride};
      open(lane);
      if (cursor.token != cursor.document_end) set_factors(active_);
      ++active_;
    }
    const std::size_t steps = visit_.steps;
    for (std::size_t step = 0; step < steps;) {
      for (const std::size_t end = std::min(steps, enter_documents(step)); step < end; ++step)
        draw(step);
    }
    for (LaneCursor& cursor : visit_.lanes)
      cursor.token = std::min(cursor.token + steps, cursor.end);
  }

  HWY_INLINE unsigned active_bits() const { return (1U << active_) - 1; }

  HWY_INLINE void take_out(std::size_t l, std::size_t step) {
    Lane& lane = lanes_[l];
    const std::size_t topic = topics_[lane.first_token + step];
    lane.row = lane.next_row;
    own_.topic[l] = topic;
    own_.factor[l] = std::exchange(lane.factors[topic], 0);
    own_.in_document[l] = lane.counts[topic];
  }

  HWY_INLINE void put_back(std::size_t l) { lanes_[l].factors[own_.topic[l]] = own_.factor[l]; }

  /// Notes what the weighed row says of the own topic.
  HWY_INLINE void mark_own(std::size_t l, std::size_t cell, float count) {
    own_.cell[l] = static_cast<std::int32_t>(cell);
    own_.in_word[l] = count;
    own_.running[l] = lanes_[l].running[cell];
  }

  /// The document factors of the own topics, from lane `l` on.
  HWY_INLINE Floats own_factors(std::size_t l) const {
    Floats constants[4];
    load_columns([&](std::size_t lane) { return &constants_[own_.topic[l + lane]].alpha; },
                 constants);
    const auto [alpha, inverse, inverse_without, spare] = constants;
    const Ints others = hn::Sub(hn::Load(di, own_.in_document + l), hn::Set(di, 1));
    return hn::Mul(heat_(hn::Add(hn::ConvertTo(df, others), alpha)), inverse_without);
  }

  /// Aims the draws from lane `l` on, this far round the circle from their own topics.
  HWY_INLINE void aim(std::size_t l, const ColumnSums& sums, Floats distance) {
    draws_.aim(l, sums, hn::Load(di, own_.cell + l), hn::Load(df, own_.running + l), distance);
  }

  HWY_INLINE void move(std::size_t l, std::size_t step, std::size_t to, Move* record) {
    const std::uint64_t token = lanes_[l].first_token + step;
    const std::size_t from = own_.topic[l];
    topics_[token] = static_cast<TopicId>(to);
    *record = {words_[token], static_cast<TopicId>(from), static_cast<TopicId>(to)};
    change_count(l, from, -1);
    change_count(l, to, 1);
  }

  ColumnDraws draws_;
  Own own_;
  HWY_ALIGN_MAX float factor_sums_[kGroupLanes] = {};
  std::array<Lane, kGroupLanes> lanes_;
  std::size_t active_ = 0;  // The lanes that have tokens left come first.

  const Visit& visit_;
  const Heat<kHeated> heat_;
  const float beta_;
  const std::size_t vectors_;
  const std::size_t lane_cells_;
  const Conditional::Topic* const constants_;
  const float* const cells_;
  const Tokens::Words words_;
  TopicId* const topics_;

 private:
  // Enters the documents that start at this step, and returns the step at which the next ends.
  HWY_INLINE std::size_t enter_documents(std::size_t step) {
    while (active_ > 0 && lanes_[active_ - 1].first_token + step == visit_.lanes[active_ - 1].end)
      --active_;
    std::size_t next = SIZE_MAX;
    for (std::size_t l = 0; l < active_; ++l) {
      LaneCursor& cursor = visit_.lanes[l];
      if (cursor.token + step == cursor.document_end) enter_document(l, cursor);
      next = std::min(next, cursor.document_end - cursor.token);
    }
    return next;
  }

  HWY_NOINLINE void enter_document(std::size_t l, LaneCursor& cursor) {
    std::int32_t* counts = lanes_[l].counts;
    const std::span leaving(topics_ + cursor.document_begin, topics_ + cursor.document_end);
    const std::span entering = cursor.enter_next_document(visit_.tokens);
    if (factors_set_[l] && leaving.size() + entering.size() < vectors_ / 2) {
      // Between short documents, few of many topics change.
      for (const TopicId topic : leaving) change_count(l, topic, -counts[topic]);
      for (const TopicId topic : entering) change_count(l, topic, 1);
      return;
    }
    std::fill_n(counts, lane_cells_, 0);
    for (const TopicId topic : entering) ++counts[topic];
    set_factors(l);
  }

  // (n_dk + α_k) / (n_k + Vβ) for every topic.
  HWY_NOINLINE void set_factors(std::size_t l) {
    const Lane& lane = lanes_[l];
    const auto set = [counts = lane.counts, factors = lane.factors, heat = heat_,
                      alpha = visit_.conditional.alpha.data(),
                      inverse = visit_.conditional.inverse.data()](std::size_t k) HWY_ATTR {
      const Floats count =
          hn::Add(hn::ConvertTo(df, hn::Load(di, counts + k)), hn::LoadU(df, alpha + k));
      const Floats factor = hn::Mul(heat(count), hn::LoadU(df, inverse + k));
      hn::Store(factor, df, factors + k);
      return factor;
    };
    factors_set_[l] = true;
    if constexpr (kSummed) {
      factor_sums_[l] = sum_blocks(lane_cells_, set, lane.block_sums);
    } else {
      for (std::size_t k = 0, end = vectors_ * kWidth; k < end; k += hn::Lanes(df)) set(k);
    }
  }

  HWY_INLINE void change_count(std::size_t l, std::size_t topic, std::int32_t change) {
    const Lane& lane = lanes_[l];
    const auto count = static_cast<float>(lane.counts[topic] += change);
    const float factor = heat_(count + constants_[topic].alpha) * constants_[topic].inverse;
    if constexpr (kSummed) {
      const float rise = factor - lane.factors[topic];
      factor_sums_[l] += rise;
      lane.block_sums[topic / kBlock] += rise;
    }
    lane.factors[topic] = factor;
  }

  std::array<bool, kGroupLanes> factors_set_{};
};

}  // namespace polya::sampler::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
