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
#include <numeric>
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
  struct Lane {
    std::uint64_t first_token;
    std::int32_t* counts;
    float* factors;  ///< The document factor of each topic; 0 for the token's own while it is out.
    float* block_sums;  ///< Of the factors down each column of each block.
    float* running;
    const float* row;
    const float* next_row;
    std::uint16_t entries;  ///< Of a sparse row, which has at least the token's own.
    WordTable::Form form;
    std::uint16_t next_entries;
    WordTable::Form next_form;
    std::uint32_t topic;
    std::uint32_t drawn;
    float own_factor;
    float factor_sum;
    bool factors_set;
  };

  /// The topic that each lane's token has.
  struct Own {
    HWY_ALIGN_MAX std::int32_t in_document[kGroupLanes] = {};
    HWY_ALIGN_MAX float alpha[kGroupLanes] = {};
    HWY_ALIGN_MAX float inverse[kGroupLanes] = {};
    HWY_ALIGN_MAX float in_word[kGroupLanes] = {};
    HWY_ALIGN_MAX std::int32_t cell[kGroupLanes] = {};  ///< Its place in the word's row.
  };

  explicit Lanes(const Visit& visit)
      : visit_(visit),
        heat_{visit.conditional.power},
        beta_(visit.conditional.beta),
        vectors_(vectors_for(visit.conditional.topics)),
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
              .counts = visit_.counts + active_ * vectors_ * kWidth,
              .factors = scratch.factors.data() + active_ * scratch.stride,
              .block_sums = scratch.block_sums.data() + active_ * scratch.blocks * kWidth,
              .running = scratch.running() + active_ * scratch.stride};
      open(lane);
      if (cursor.token != cursor.document_end) set_factors(lane);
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
    lane.topic = topic;
    lane.row = lane.next_row;
    lane.own_factor = std::exchange(lane.factors[topic], 0);
    own_.in_document[l] = lane.counts[topic];
    own_.alpha[l] = constants_[topic].alpha;
    own_.inverse[l] = constants_[topic].inverse_without;
  }

  /// The document factors of the own topics, from lane `l` on.
  HWY_INLINE Floats own_factors(std::size_t l) const {
    const Ints others = hn::Sub(hn::Load(di, own_.in_document + l), hn::Set(di, 1));
    const Floats smoothed = hn::Add(hn::ConvertTo(df, others), hn::Load(df, own_.alpha + l));
    return hn::Mul(heat_(smoothed), hn::Load(df, own_.inverse + l));
  }

  /// The running sums at these cells, from lane `l` on.
  HWY_INLINE Floats running_at(Ints cells, std::size_t l) const {
    const auto stride = static_cast<std::int32_t>(visit_.scratch.stride);
    const Ints lanes = hn::Mul(hn::Iota(di, static_cast<std::int32_t>(l)), hn::Set(di, stride));
    return hn::GatherIndex(df, visit_.scratch.running(), hn::Add(lanes, cells));
  }

  HWY_INLINE void move(Lane& lane, std::size_t step, Move* record) {
    const std::size_t topic = lane.drawn;
    change_count(lane, lane.topic, -1);
    change_count(lane, topic, 1);
    topics_[lane.first_token + step] = static_cast<TopicId>(topic);
    *record = {words_[lane.first_token + step], static_cast<TopicId>(lane.topic),
               static_cast<TopicId>(topic)};
  }

  HWY_INLINE static float& block_sum(const Lane& lane, std::size_t topic) {
    return lane.block_sums[topic / kBlock * kWidth + topic % kWidth];
  }

  ColumnDraws draws_;
  Own own_;
  std::array<Lane, kGroupLanes> lanes_;
  std::size_t active_ = 0;  // The lanes that have tokens left come first.

  const Visit& visit_;
  const Heat<kHeated> heat_;
  const float beta_;
  const std::size_t vectors_;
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
      if (cursor.token + step == cursor.document_end) enter_document(lanes_[l], cursor);
      next = std::min(next, cursor.document_end - cursor.token);
    }
    return next;
  }

  HWY_NOINLINE void enter_document(Lane& lane, LaneCursor& cursor) {
    const std::span leaving(topics_ + cursor.document_begin, topics_ + cursor.document_end);
    const std::span entering = cursor.enter_next_document(visit_.tokens);
    if (lane.factors_set && leaving.size() + entering.size() < vectors_ / 2) {
      // Between short documents, few of many topics change.
      for (const TopicId topic : leaving) change_count(lane, topic, -lane.counts[topic]);
      for (const TopicId topic : entering) change_count(lane, topic, 1);
      return;
    }
    std::int32_t* counts = lane.counts;
    std::fill_n(counts, vectors_ * kWidth, 0);
    for (const TopicId topic : entering) ++counts[topic];
    set_factors(lane);
  }

  // (n_dk + α_k) / (n_k + Vβ) for every topic.
  HWY_INLINE void set_factors(Lane& lane) {
    const auto set = [counts = lane.counts, factors = lane.factors, heat = heat_,
                      alpha = visit_.conditional.alpha.data(),
                      inverse = visit_.conditional.inverse.data()](std::size_t k) HWY_ATTR {
      const Floats count =
          hn::Add(hn::ConvertTo(df, hn::Load(di, counts + k)), hn::LoadU(df, alpha + k));
      const Floats factor = hn::Mul(heat(count), hn::LoadU(df, inverse + k));
      hn::Store(factor, df, factors + k);
      return factor;
    };
    lane.factors_set = true;
    const std::size_t end = vectors_ * kWidth;
    if constexpr (kSummed) {
      HWY_ALIGN_MAX float totals[kWidth];
      float* block_sums = lane.block_sums;
      for (std::size_t column = 0; column < kWidth; column += hn::Lanes(df)) {
        Floats total = hn::Zero(df);
        for (std::size_t first = column; first < end; first += kBlock) {
          Floats sum = hn::Zero(df);
          for (std::size_t k = first; k < std::min(end, first + kBlock); k += kWidth)
            sum = hn::Add(sum, set(k));
          hn::Store(sum, df, block_sums + first / kBlock * kWidth + column);
          total = hn::Add(total, sum);
        }
        hn::Store(total, df, totals + column);
      }
      lane.factor_sum = std::accumulate(totals, totals + kWidth, 0.0F);
    } else {
      for (std::size_t k = 0; k < end; k += hn::Lanes(df)) set(k);
    }
  }

  HWY_INLINE void change_count(Lane& lane, std::size_t topic, std::int32_t change) {
    const auto count = static_cast<float>(lane.counts[topic] += change);
    const float factor = heat_(count + constants_[topic].alpha) * constants_[topic].inverse;
    if constexpr (kSummed) {
      const float rise = factor - lane.factors[topic];
      lane.factor_sum += rise;
      block_sum(lane, topic) += rise;
    }
    lane.factors[topic] = factor;
  }
};

}  // namespace polya::sampler::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
