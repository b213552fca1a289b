// The kernel for hundreds of topics and more. A weight is cut in two, as in SparseLDA (Yao, Mimno
// and McCallum 2009): n_wk times the document factor, which is 0 unless the word's row lists the
// topic, and β times the factor, whose sum each lane keeps.
//
// A token first takes one of the two parts of its topic, then may change between all the listed
// parts and all the smoothing parts, and last takes a topic there. Only one that was listed and
// stays so is shifted in that last step: its row is the same wherever in it the token is counted.
#if defined(POLYA_SAMPLER_SPARSE_KERNEL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef POLYA_SAMPLER_SPARSE_KERNEL_INL
#undef POLYA_SAMPLER_SPARSE_KERNEL_INL
#else
#define POLYA_SAMPLER_SPARSE_KERNEL_INL
#endif

#include <algorithm>
#include <bit>

#include "sampler/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace polya::sampler::HWY_NAMESPACE {

template <bool kHeated>
class SparseKernel : Lanes<kHeated, true> {
  using Base = Lanes<kHeated, true>;
  using Base::active_, Base::beta_, Base::draws_, Base::heat_, Base::lanes_, Base::own_,
      Base::vectors_, Base::visit_, Base::words_;
  using Lane = typename Base::Lane;

 public:
  explicit SparseKernel(const Visit& visit) : Base(visit), rows_(visit.table.rows()) {}

  HWY_INLINE Move* run(Move* moves) {
    const auto open = [&](Lane& lane) HWY_ATTR { look_ahead(lane, 0); };
    this->walk(open, [&](std::size_t step) HWY_ATTR {
      for (std::size_t l = 0; l < active_; ++l) take_out(l, step);
      for (std::size_t l = 0; l < active_; ++l) weigh(l);
      const Picks picks = pick(visit_.uniforms + step * kSparseUniforms * kGroupLanes);
      unsigned moved = this->active_bits() & picks.in_row;
      std::size_t drawn[kGroupLanes];
      for (const std::size_t l : SetBits{moved}) drawn[l] = find_in_row(l);
      for (const std::size_t l : SetBits{this->active_bits() & picks.smoothed}) {
        drawn[l] = find_smoothed(l);
        moved |= unsigned{lanes_[l].factors[drawn[l]] > 0} << l;
      }
      for (std::size_t l = 0; l < active_; ++l) this->put_back(l);
      for (const std::size_t l : SetBits{moved}) this->move(l, step, drawn[l], moves++);
    });
    return moves;
  }

 private:
  /// A bit for each lane whose token leaves for another topic's part of that kind.
  struct Picks {
    unsigned in_row = 0;
    unsigned smoothed = 0;
  };

  HWY_INLINE void look_ahead(Lane& lane, std::size_t step) {
    const WordTable::Row row = rows_[words_[lane.first_token + step]];
    lane.next_row = this->cells_ + row.first_vector * kWidth;
    lane.next_entries = row.entries;
    lane.next_form = row.form;
    __builtin_prefetch(rows_ + words_[lane.first_token + step + 1]);
#pragma GCC unroll 3
    for (std::size_t v = 0; v < 6; v += 2) __builtin_prefetch(lane.next_row + v * kWidth);
  }

  HWY_INLINE void take_out(std::size_t l, std::size_t step) {
    Base::take_out(l, step);
    Lane& lane = lanes_[l];
    lane.entries = lane.next_entries;
    lane.form = lane.next_form;
    look_ahead(lane, step + 1);
  }

  // The word factor, less that of a count of 0.
  HWY_INLINE Floats listed_part(Floats counts) const {
    if constexpr (!kHeated) return counts;
    return hn::Sub(heat_(hn::Add(counts, hn::Set(df, beta_))), hn::Set(df, heat_(beta_)));
  }

  HWY_INLINE void weigh(std::size_t l) {
    const Lane& lane = lanes_[l];
    if (HWY_LIKELY(lane.form == WordTable::Form::kSparse)) return weigh_list(l);
    with_dense_row(lane.form, lane.row, [&](const auto* row) HWY_ATTR { weigh_row(l, row); });
  }

  template <typename Cell>
  HWY_INLINE void weigh_row(std::size_t l, const Cell* row) {
    const Lane& lane = lanes_[l];
    const auto weight = [this, row, factors = lane.factors](std::size_t k) HWY_ATTR {
      return hn::Mul(listed_part(load_counts(row + k)), hn::Load(df, factors + k));
    };
    sum_columns(vectors_, weight, lane.running, draws_.totals[l]);
    this->mark_own(l, own_.topic[l], row[own_.topic[l]]);
  }

  HWY_INLINE void weigh_list(std::size_t l) {
    const Lane& lane = lanes_[l];
    const float* row = lane.row;
    const float* factors = lane.factors;
    float* running = lane.running;
    const auto own = hn::Set(du, own_.topic[l] << 16);
    const std::size_t end = lane.entries;
    std::size_t own_cell = 0;
    for (std::size_t column = 0; column < kWidth; column += hn::Lanes(df)) {
      Floats sum = hn::Zero(df);
      std::size_t cell = column;
      do {
        own_cell += hn::CountTrue(du, hn::Lt(hn::BitCast(du, hn::Load(df, row + cell)), own));
        const Floats word = listed_part(listed_counts(row + cell));
        sum = hn::Add(sum, hn::Mul(word, gather_listed(factors, row + cell)));
        hn::Store(sum, df, running + cell);
      } while ((cell += kWidth) < end + column);
      hn::Store(sum, df, draws_.totals[l] + column);
    }
    this->mark_own(l, own_cell, listed_count(row + own_cell));
  }

  HWY_INLINE Picks pick(const float* uniforms) {
    Picks picks;
    for (std::size_t l = 0; l < kGroupLanes; l += hn::Lanes(df)) {
      const auto uniform = [&](std::size_t which) HWY_ATTR {
        return hn::LoadU(df, uniforms + which * kGroupLanes + l);
      };
      const Floats word = listed_part(hn::Sub(hn::Load(df, own_.in_word + l), hn::Set(df, 1)));
      const Floats smoothing = hn::Set(df, heat_(beta_));
      const Floats factor = this->own_factors(l);
      const Floats others = hn::ZeroIfNegative(
          hn::Sub(hn::Load(df, this->factor_sums_ + l), hn::Load(df, own_.factor + l)));

      const ColumnSums sums(draws_.totals + l);
      const Floats own = hn::Mul(word, factor);
      const Floats in_row = hn::Add(own, sums.total());
      const Floats smoothed = hn::Mul(smoothing, hn::Add(factor, others));

      const auto was_in_row = hn::Lt(hn::Mul(uniform(0), hn::Add(word, smoothing)), word);
      const Floats part = hn::IfThenElse(was_in_row, in_row, smoothed);
      const auto changes =
          hn::Ge(shifted(hn::Mul(uniform(1), part), hn::Add(in_row, smoothed), visit_.shift), part);
      const auto is_in_row = hn::Xor(was_in_row, changes);

      const Floats span = hn::IfThenElse(was_in_row, own, in_row);
      const Floats place = shifted(hn::Mul(uniform(2), span), in_row, visit_.shift);
      this->aim(l, sums, hn::Sub(place, own));
      picks.in_row |= bits_of(hn::And(is_in_row, hn::Ge(place, own))) << l;

      const Floats depth = hn::Mul(uniform(2), hn::Add(factor, others));
      hn::Store(depth, df, smoothed_depth_ + l);
      picks.smoothed |= bits_of(hn::AndNot(is_in_row, hn::Lt(depth, others))) << l;
    }
    return picks;
  }

  HWY_INLINE std::size_t find_in_row(std::size_t l) const {
    const Lane& lane = lanes_[l];
    if (HWY_UNLIKELY(lane.entries == 0)) return draws_.find(l, lane.running, vectors_, vectors_);
    const std::size_t vectors = vectors_for(lane.entries);
    const std::size_t cell = HWY_LIKELY(vectors <= kFewVectors)
                                 ? draws_.find(l, lane.running, vectors, kFewVectors)
                                 : draws_.find(l, lane.running, vectors, vectors_);
    return listed_topic(lane.row + cell);
  }

  // A block by the kept sums, and then a topic in it. Rounding may leave a sum with no factor to
  // it, and then the topic has a factor of 0.
  HWY_INLINE std::size_t find_smoothed(std::size_t l) const {
    const Lane& lane = lanes_[l];
    float& own_sum = lane.block_sums[own_.topic[l] / kBlock];
    const float with_own = std::exchange(own_sum, own_sum - own_.factor[l]);
    const auto [block, depth] = find_weight(lane.block_sums, visit_.scratch.block_vectors,
                                            smoothed_depth_[l], lane.running);
    own_sum = with_own;
    const std::size_t first = block * kBlock;
    return first + find_weight(lane.factors + first, kBlock / kWidth, depth, lane.running).cell;
  }

  static constexpr std::size_t kFewVectors = 8;

  const WordTable::Row* const rows_;
  HWY_ALIGN_MAX float smoothed_depth_[kGroupLanes];
};

}  // namespace polya::sampler::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
