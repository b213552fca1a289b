// The kernel for few topics. A vector holds one topic for all lanes, so the code reads as the
// textbook loop over topics, with no scalar work for a token at all.
#if defined(POLYA_SAMPLER_NARROW_KERNEL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef POLYA_SAMPLER_NARROW_KERNEL_INL
#undef POLYA_SAMPLER_NARROW_KERNEL_INL
#else
#define POLYA_SAMPLER_NARROW_KERNEL_INL
#endif

#include <algorithm>
#include <array>

#include "sampler/kernel.hpp"
#include "sampler/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace polya::sampler::HWY_NAMESPACE {

template <bool kHeated>
class NarrowKernel {
 public:
  explicit NarrowKernel(const Visit& visit)
      : visit_(visit),
        topics_((visit.conditional.topics + 3) / 4 * 4),
        vectors_(vectors_for(topics_)) {
    drawn_.fill(kIdle);
  }

  HWY_INLINE Move* run(Move* moves) {
    const std::size_t steps = visit_.steps;
    for (std::size_t first = 0; first < steps; first += kStagedSteps) {
      const std::size_t count = std::min(kStagedSteps, steps - first);
      stage(count);
      for (std::size_t step = 0; step < count;) {
        const std::size_t end = std::min(count, enter_documents(step));
        for (; step < end; ++step) draw(step, &visit_.uniforms[(first + step) * kGroupLanes]);
      }
      moves = unstage(count, moves);
    }
    for (std::size_t l = 0; l < kGroupLanes; ++l) {
      if (drawn_[l] != kIdle) ++visit_.counts[drawn_[l] * kGroupLanes + l];
    }
    return moves;
  }

 private:
  static constexpr std::size_t kStagedSteps = 64;
  static constexpr std::size_t kStepsAhead = 2;
  static constexpr std::int32_t kIdle = -1;  // The topic of a lane that has no token.

  struct Circle {
    Floats total;
    Floats own_start;
    Floats own;
  };

  std::size_t staged(const LaneCursor& lane, std::size_t steps) const {
    return std::min<std::uint64_t>(steps, lane.end - lane.token);
  }

  // Copies the lanes' next tokens side by side.
  HWY_INLINE void stage(std::size_t steps) {
    const Tokens& tokens = visit_.tokens;
    const float* cells = visit_.table.floats();
    const std::size_t stride = vectors_ * kWidth;
    for (std::size_t l = 0; l < kGroupLanes; ++l) {
      std::size_t step = 0;
      if (l < visit_.lanes.size()) {
        const LaneCursor lane = visit_.lanes[l];
        const Tokens::Words words = tokens.words();
        const TopicId* topics = tokens.topics.data();
        for (const std::size_t end = staged(lane, steps); step < end; ++step) {
          rows_[step][l] = cells + words[lane.token + step] * stride;
          topics_of_[step][l] = topics[lane.token + step];
        }
      }
      for (; step < steps + kStepsAhead; ++step) {
        rows_[step][l] = cells;
        topics_of_[step][l] = kIdle;
      }
    }
  }

  HWY_INLINE Move* unstage(std::size_t steps, Move* moves) {
    const Tokens::Words words = visit_.tokens.words();
    TopicId* topics = visit_.tokens.topics.data();
    for (std::size_t l = 0; l < visit_.lanes.size(); ++l) {
      LaneCursor& lane = visit_.lanes[l];
      const std::int32_t* drawn = &topics_of_[0][l];
      const std::uint64_t end = lane.token + staged(lane, steps);
      for (std::uint64_t token = lane.token; token < end; ++token, drawn += kGroupLanes) {
        const Move move{words[token], topics[token], static_cast<TopicId>(*drawn)};
        topics[token] = move.to;
        *moves = move;
        moves += move.from != move.to ? 1 : 0;
      }
      lane.token = end;
    }
    return moves;
  }

  // Counts the documents that start at this step, and returns the step at which the next does.
  HWY_INLINE std::size_t enter_documents(std::size_t step) {
    std::uint64_t next = kStagedSteps;
    for (std::size_t l = 0; l < visit_.lanes.size(); ++l) {
      LaneCursor& lane = visit_.lanes[l];
      if (lane.token + step == lane.document_end && lane.document_end < lane.end) {
        count_document(lane.enter_next_document(visit_.tokens), l);
      }
      if (lane.document_end < lane.end) next = std::min(next, lane.document_end - lane.token);
    }
    return next;
  }

  HWY_INLINE void count_document(std::span<const TopicId> topics, std::size_t l) {
    std::int32_t* counts = visit_.counts + l;
    for (std::size_t k = 0; k < topics_; ++k) counts[k * kGroupLanes] = 0;
    for (const TopicId topic : topics) ++counts[topic * kGroupLanes];
    drawn_[l] = kIdle;
  }

  HWY_INLINE void draw(std::size_t step, const float* uniforms) {
#pragma GCC unroll 8
    for (const float* row : rows_[step + kStepsAhead]) {
      __builtin_prefetch(row);
      __builtin_prefetch(row + topics_ - 1);
    }
    for (std::size_t l = 0; l < kGroupLanes; l += hn::Lanes(df)) {
      const Ints old_topic = hn::Load(di, &topics_of_[step][l]);
      const Circle circle = weigh(&rows_[step][l], old_topic, l);
      const Floats in_own = hn::Mul(hn::LoadU(df, uniforms + l), circle.own);
      const Floats target = shifted(hn::Add(circle.own_start, in_own), circle.total, visit_.shift);
      Ints topic = hn::Zero(di);
      for (std::size_t k = 0; k < topics_; k += 4) {
        const auto passed = [&](std::size_t c) HWY_ATTR {
          return hn::BitCast(di, hn::VecFromMask(df, hn::Le(hn::Load(df, sums_[k + c]), target)));
        };
        topic =
            hn::Sub(topic, hn::Add(hn::Add(passed(0), passed(1)), hn::Add(passed(2), passed(3))));
      }
      topic = hn::Or(topic, hn::BroadcastSignBit(old_topic));
      hn::Store(topic, di, &drawn_[l]);
      hn::Store(topic, di, &topics_of_[step][l]);
    }
  }

  // Puts the last token back, takes this one out, and sums the weights.
  HWY_INLINE Circle weigh(const float* const* lane_rows, Ints old_topic, std::size_t l) {
    const Conditional& conditional = visit_.conditional;
    const Heat<kHeated> heat{conditional.power};
    const Floats beta = hn::Set(df, conditional.beta);
    const Conditional::Topic* constants = conditional.by_topic.data();
    std::int32_t* counts = visit_.counts + l;
    std::array<const float*, hn::MaxLanes(df)> rows;
    std::copy_n(lane_rows, rows.size(), rows.begin());
    const Ints last_topic = hn::Load(di, &drawn_[l]);
    Ints topic = hn::Zero(di);
    Circle circle{hn::Zero(df), hn::Zero(df), hn::Zero(df)};
    for (std::size_t first = 0, end = topics_; first < end; first += 4) {
      Floats in_word[4];
      load_columns([&](std::size_t lane) { return rows[lane] + first; }, in_word);
#pragma GCC unroll 4
      for (std::size_t c = 0; c < 4; ++c) {
        const std::size_t k = first + c;
        const auto own = hn::Eq(old_topic, topic);
        const Ints change =
            hn::Sub(hn::VecFromMask(di, own), hn::VecFromMask(di, hn::Eq(last_topic, topic)));
        const Ints in_document = hn::Add(hn::Load(di, counts + k * kGroupLanes), change);
        hn::Store(in_document, di, counts + k * kGroupLanes);
        const auto is_own = hn::RebindMask(df, own);
        const Floats document =
            hn::Add(hn::ConvertTo(df, in_document), hn::Set(df, constants[k].alpha));
        const Floats word =
            hn::Add(hn::Sub(in_word[c], hn::IfThenElseZero(is_own, hn::Set(df, 1))), beta);
        const Floats inverse = hn::IfThenElse(is_own, hn::Set(df, constants[k].inverse_without),
                                              hn::Set(df, constants[k].inverse));
        const Floats weight = hn::Mul(heat(hn::Mul(document, word)), inverse);
        circle.own_start = hn::IfThenElse(is_own, circle.total, circle.own_start);
        circle.own = hn::IfThenElse(is_own, weight, circle.own);
        circle.total = hn::Add(circle.total, weight);
        hn::Store(circle.total, df, sums_[k]);
        topic = hn::Add(topic, hn::Set(di, 1));
      }
    }
    return circle;
  }

  HWY_ALIGN_MAX float sums_[kMaxNarrowTopics][kGroupLanes];
  HWY_ALIGN_MAX std::int32_t topics_of_[kStagedSteps + kStepsAhead][kGroupLanes];
  HWY_ALIGN_MAX std::array<std::int32_t, kGroupLanes> drawn_;  // Not yet back in the counts.
  const float* rows_[kStagedSteps + kStepsAhead][kGroupLanes];
  const Visit& visit_;
  const std::size_t topics_;  // Rounded up to a multiple of 4.
  const std::size_t vectors_;
};

}  // namespace polya::sampler::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
