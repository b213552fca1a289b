// The kernel for many topics. A vector holds neighbouring topics of one token.
//
// A draw waits on the last one's counts, so each stage runs over a token from every lane. The
// token's own topic is weighed apart, by the exact formula: about half of all draws keep it, and
// then need no search and change no count.
#if defined(POLYA_SAMPLER_WIDE_KERNEL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef POLYA_SAMPLER_WIDE_KERNEL_INL
#undef POLYA_SAMPLER_WIDE_KERNEL_INL
#else
#define POLYA_SAMPLER_WIDE_KERNEL_INL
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

template <bool kHeated, bool kAllDense>
class WideKernel {
 public:
  explicit WideKernel(const Visit& visit)
      : visit_(visit),
        heat_{visit.conditional.power},
        beta_(visit.conditional.beta),
        vectors_(vectors_for(visit.conditional.topics)),
        constants_(visit.conditional.by_topic.data()),
        cells_(visit.table.floats()),
        rows_(visit.table.rows()),
        words_(visit.tokens.words()),
        topics_(visit.tokens.topics.data()) {}

  HWY_INLINE Move* run(Move* moves) {
    open_lanes();
    const std::size_t steps = visit_.uniforms.size() / kGroupLanes;
    for (std::size_t step = 0; step < steps;) {
      for (const std::size_t end = std::min(steps, enter_documents(step)); step < end; ++step) {
        const unsigned all = (1U << active_) - 1;
        const unsigned sparse = take_out(step);
        for (const std::size_t l : SetBits{sparse}) weigh_sparse(l);
        for (const std::size_t l : SetBits{all & ~sparse}) weigh_dense(l);
        weigh_own();
        const unsigned moved = all & draws_.pick(&visit_.uniforms[step * kGroupLanes]);
        moves = put_back(step, moved, moves);
      }
    }
    for (LaneCursor& cursor : visit_.lanes)
      cursor.token = std::min(cursor.token + steps, cursor.end);
    return moves;
  }

 private:
  struct Lane {
    std::uint64_t first_token;
    std::int32_t* counts;
    float* factors;  // The document factor of each topic; 0 for the token's own while it is out.
    float* running;
    const float* row;
    const float* next_row;
    std::uint32_t entries;  // Of a sparse row, which has at least the token's own.
    std::uint32_t next_entries;
    std::uint32_t topic;
    float own_factor;
    float factor_sum;  // Kept only for sparse rows.
    bool factors_set;
  };

  // What the weight of each lane's own topic is made of.
  struct Own {
    HWY_ALIGN_MAX std::int32_t in_document[kGroupLanes] = {};
    HWY_ALIGN_MAX float alpha[kGroupLanes] = {};
    HWY_ALIGN_MAX float inverse[kGroupLanes] = {};
    HWY_ALIGN_MAX float in_word[kGroupLanes] = {};
    HWY_ALIGN_MAX float in_list[kGroupLanes][kWidth] = {};  // The same, in an unknown column.
  };

  HWY_INLINE void open_lanes() {
    for (const LaneCursor& cursor : visit_.lanes) {
      if (cursor.token == cursor.end) break;
      Lane& lane = lanes_[active_];
      lane = {.first_token = cursor.token,
              .counts = visit_.counts + active_ * vectors_ * kWidth,
              .factors = visit_.scratch.factors.data() + active_ * visit_.scratch.stride,
              .running = visit_.scratch.running.data() + active_ * visit_.scratch.stride};
      look_ahead(lane, cursor.token);
      if (cursor.token != cursor.document_end) set_factors(lane);
      ++active_;
    }
  }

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
    HWY_ALIGN_MAX float sums[kWidth];
    sum_columns<false>(vectors_, set, nullptr, sums);
    if constexpr (!kAllDense) lane.factor_sum = std::accumulate(sums, sums + kWidth, 0.0F);
    lane.factors_set = true;
  }

  HWY_INLINE void change_count(Lane& lane, std::size_t topic, std::int32_t change) {
    const auto count = static_cast<float>(lane.counts[topic] += change);
    const float factor = heat_(count + constants_[topic].alpha) * constants_[topic].inverse;
    if constexpr (!kAllDense) lane.factor_sum += factor - lane.factors[topic];
    lane.factors[topic] = factor;
  }

  // The processor has room for only so many loads from afar, so a dense row is asked for a third
  // at a time, in different stages.
  HWY_INLINE void prefetch_third(const Lane& lane, std::size_t third) const {
    if constexpr (!kAllDense) return;
    for (std::size_t v = 2 * third; v <= vectors_; v += 6)
      __builtin_prefetch(lane.next_row + v * kWidth);
  }

  HWY_INLINE void look_ahead(Lane& lane, std::uint64_t token) {
    if constexpr (kAllDense) {
      lane.next_row = cells_ + words_[token] * vectors_ * kWidth;
      prefetch_third(lane, 0);
    } else {
      const WordTable::Row row = rows_[words_[token]];
      lane.next_row = cells_ + row.first_vector * kWidth;
      lane.next_entries = row.entries;
      __builtin_prefetch(rows_ + words_[token + 1]);
#pragma GCC unroll 3
      for (std::size_t v = 0; v < 6; v += 2) __builtin_prefetch(lane.next_row + v * kWidth);
    }
  }

  // Returns a bit for each lane whose word has a sparse row.
  HWY_INLINE unsigned take_out(std::size_t step) {
    unsigned sparse = 0;
    for (std::size_t l = 0; l < active_; ++l) {
      Lane& lane = lanes_[l];
      const std::size_t topic = topics_[lane.first_token + step];
      lane.topic = topic;
      lane.row = lane.next_row;
      lane.own_factor = std::exchange(lane.factors[topic], 0);
      own_.in_document[l] = lane.counts[topic];
      own_.alpha[l] = constants_[topic].alpha;
      own_.inverse[l] = constants_[topic].inverse_without;
      if constexpr (!kAllDense) {
        lane.entries = lane.next_entries;
        sparse |= unsigned{lane.entries > 0} << l;
      }
      look_ahead(lane, lane.first_token + step + 1);
    }
    return sparse;
  }

  HWY_INLINE void weigh_own() {
    for (std::size_t l = 0; l < kGroupLanes; l += hn::Lanes(df)) {
      Floats in_word = hn::Load(df, own_.in_word + l);
      if constexpr (!kAllDense) {
        Floats columns[kWidth];
        load_square(own_.in_list + l, columns);
#pragma GCC unroll 8
        for (const Floats column : columns) in_word = hn::Or(in_word, column);
      }
      const Floats one = hn::Set(df, 1);
      const Ints others = hn::Sub(hn::Load(di, own_.in_document + l), hn::Set(di, 1));
      const Floats document =
          heat_(hn::Add(hn::ConvertTo(df, others), hn::Load(df, own_.alpha + l)));
      const Floats word = heat_(hn::Add(hn::Sub(in_word, one), hn::Set(df, beta_)));
      hn::Store(hn::Mul(hn::Mul(document, hn::Load(df, own_.inverse + l)), word), df,
                draws_.before + l);
    }
  }

  HWY_INLINE void weigh_dense(std::size_t l) {
    const Lane& lane = lanes_[l];
    const auto weight = [row = lane.row, factors = lane.factors, beta = hn::Set(df, beta_),
                         heat = heat_](std::size_t k) HWY_ATTR {
      return hn::Mul(heat(hn::Add(hn::Load(df, row + k), beta)), hn::Load(df, factors + k));
    };
    prefetch_third(lane, 1);
    own_.in_word[l] = lane.row[lane.topic];
    if constexpr (!kAllDense) {
      std::fill_n(own_.in_list[l], kWidth, 0.0F);
      draws_.after[l] = 0;
    }
    sum_columns(vectors_, weight, lane.running, draws_.totals[l]);
  }

  // A sparse row weighs n_wk alone. The rest, β times every factor, is drawn apart.
  HWY_INLINE void weigh_sparse(std::size_t l) {
    const Lane& lane = lanes_[l];
    const float* row = lane.row;
    const float* factors = lane.factors;
    float* running = lane.running;
    const Ints own = hn::Set(di, static_cast<std::int32_t>(lane.topic));
    const std::size_t end = lane.entries;
    for (std::size_t column = 0; column < kWidth; column += hn::Lanes(df)) {
      Floats sum = hn::Zero(df);
      Floats own_count = hn::Zero(df);
      for (std::size_t cell = column; cell < end + column; cell += kWidth) {
        const auto entries = hn::BitCast(du, hn::Load(df, row + cell));
        const Ints topics = hn::BitCast(di, hn::ShiftRight<16>(entries));
        Floats counts = hn::ConvertTo(df, hn::BitCast(di, hn::And(entries, hn::Set(du, 0xFFFF))));
        own_count = hn::IfThenElse(hn::RebindMask(df, hn::Eq(topics, own)), counts, own_count);
        if constexpr (kHeated) {
          counts = hn::Sub(heat_(hn::Add(counts, hn::Set(df, beta_))), hn::Set(df, heat_(beta_)));
        }
        sum = hn::Add(sum, hn::Mul(counts, hn::GatherIndex(df, factors, topics)));
        hn::Store(sum, df, running + cell);
      }
      hn::Store(sum, df, draws_.totals[l] + column);
      hn::Store(own_count, df, own_.in_list[l] + column);
    }
    own_.in_word[l] = 0;
    draws_.after[l] = heat_(beta_) * std::max(lane.factor_sum - lane.own_factor, 0.0F);
  }

  HWY_INLINE std::size_t find_topic(std::size_t l) {
    const Lane& lane = lanes_[l];
    const std::size_t column = draws_.column[l];
    if (kAllDense || lane.entries == 0)
      return find_cell(lane.running, vectors_, column, draws_.depth[l]);
    if (HWY_UNLIKELY(column == kWidth))
      return draw_smoothed(lane, draws_.depth[l] / draws_.after[l]);
    const std::size_t cell =
        find_cell(lane.running, vectors_for(lane.entries), column, draws_.depth[l]);
    return std::bit_cast<std::uint32_t>(lane.row[cell]) >> 16;
  }

  HWY_NOINLINE std::size_t draw_smoothed(const Lane& lane, float uniform) const {
    lane.factors[lane.topic] = 0;
    const std::size_t topic = draw_cell(lane.factors, vectors_, uniform, lane.running, lane.topic);
    lane.factors[lane.topic] = lane.own_factor;
    return topic;
  }

  HWY_INLINE Move* put_back(std::size_t step, unsigned moved, Move* moves) {
    for (std::size_t l = 0; l < active_; ++l) {
      const Lane& lane = lanes_[l];
      lane.factors[lane.topic] = lane.own_factor;
      prefetch_third(lane, 2);
    }
    for (const std::size_t l : SetBits{moved}) {
      Lane& lane = lanes_[l];
      const auto topic = static_cast<TopicId>(find_topic(l));
      change_count(lane, lane.topic, -1);
      change_count(lane, topic, 1);
      topics_[lane.first_token + step] = topic;
      *moves++ = {words_[lane.first_token + step], static_cast<TopicId>(lane.topic), topic};
    }
    return moves;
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
  const WordTable::Row* const rows_;
  const Tokens::Words words_;
  TopicId* const topics_;
};

}  // namespace polya::sampler::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
