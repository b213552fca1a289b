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
      const unsigned all = this->active_bits();
      const unsigned listed = take_all_out(step);
      for (const std::size_t l : SetBits{listed}) weigh_list(l);
      for (const std::size_t l : SetBits{all & ~listed}) weigh_dense(l);
      const Picks picks = pick(visit_.uniforms + step * kSparseUniforms * kGroupLanes);
      unsigned moved = all & picks.in_row;
      for (const std::size_t l : SetBits{moved}) lanes_[l].drawn = find_in_row(l);
      for (const std::size_t l : SetBits{all & picks.smoothed}) {
        lanes_[l].drawn = find_smoothed(l);
        moved |= unsigned{lanes_[l].drawn != lanes_[l].topic} << l;
      }
      for (std::size_t l = 0; l < active_; ++l)
        lanes_[l].factors[lanes_[l].topic] = lanes_[l].own_factor;
      for (const std::size_t l : SetBits{moved}) this->move(lanes_[l], step, moves++);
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

  // Returns a bit for each lane whose word has a sparse row.
  HWY_INLINE unsigned take_all_out(std::size_t step) {
    unsigned listed = 0;
    for (std::size_t l = 0; l < active_; ++l) {
      Lane& lane = lanes_[l];
      this->take_out(l, step);
      other_factors_[l] = lane.factor_sum - lane.own_factor;
      own_.in_word[l] = 0;
      own_.cell[l] = 0;
      lane.entries = lane.next_entries;
      lane.form = lane.next_form;
      listed |= unsigned{lane.entries > 0} << l;
      look_ahead(lane, step + 1);
    }
    return listed;
  }

  // The word factor, less that of a count of 0.
  HWY_INLINE Floats listed_part(Floats counts) const {
    if constexpr (!kHeated) return counts;
    return hn::Sub(heat_(hn::Add(counts, hn::Set(df, beta_))), hn::Set(df, heat_(beta_)));
  }

  HWY_INLINE void weigh_dense(std::size_t l) {
    if (HWY_LIKELY(lanes_[l].form == WordTable::Form::kShort)) {
      weigh_row(l, as_shorts(lanes_[l].row));
    } else {
      weigh_row(l, lanes_[l].row);
    }
  }

  template <typename Cell>
  HWY_INLINE void weigh_row(std::size_t l, const Cell* row) {
    const Lane& lane = lanes_[l];
    const auto weight = [this, row, factors = lane.factors](std::size_t k) HWY_ATTR {
      return hn::Mul(listed_part(load_counts(row + k)), hn::Load(df, factors + k));
    };
    sum_columns(vectors_, weight, lane.running, draws_.totals[l]);
    own_.in_word[l] = row[lane.topic];
    own_.cell[l] = static_cast<std::int32_t>(lane.topic);
    std::fill_n(own_entry_[l], kWidth, 0.0F);
  }

  HWY_INLINE void weigh_list(std::size_t l) {
    const Lane& lane = lanes_[l];
    const float* row = lane.row;
    const float* factors = lane.factors;
    float* running = lane.running;
    const auto own = hn::Set(du, lane.topic << 16);
    const std::size_t end = lane.entries;
    for (std::size_t column = 0; column < kWidth; column += hn::Lanes(df)) {
      Floats sum = hn::Zero(df);
      auto own_entry = hn::Zero(du);
      auto places = hn::ShiftLeft<16>(hn::Iota(du, column));
      for (std::size_t cell = column; cell < end + column; cell += kWidth) {
        const auto entries = hn::BitCast(du, hn::Load(df, row + cell));
        const auto counts = hn::And(entries, hn::Set(du, 0xFFFF));
        own_entry =
            hn::IfThenElse(hn::Eq(hn::Or(own, counts), entries), hn::Or(places, counts), own_entry);
        places = hn::Add(places, hn::Set(du, kWidth << 16));
        const Floats word = listed_part(hn::ConvertTo(df, hn::BitCast(di, counts)));
        sum = hn::Add(sum, hn::Mul(word, gather_by_high_halves(factors, row + cell)));
        hn::Store(sum, df, running + cell);
      }
      hn::Store(sum, df, draws_.totals[l] + column);
      hn::Store(hn::BitCast(df, own_entry), df, own_entry_[l] + column);
    }
  }

  HWY_INLINE Picks pick(const float* uniforms) {
    Picks picks;
    for (std::size_t l = 0; l < kGroupLanes; l += hn::Lanes(df)) {
      const auto uniform = [&](std::size_t which) HWY_ATTR {
        return hn::LoadU(df, uniforms + which * kGroupLanes + l);
      };
      const auto entry = hn::BitCast(du, join_columns(own_entry_ + l));
      const Ints cells =
          hn::Or(hn::Load(di, own_.cell + l), hn::BitCast(di, hn::ShiftRight<16>(entry)));
      const Floats count =
          hn::Or(hn::Load(df, own_.in_word + l),
                 hn::ConvertTo(df, hn::BitCast(di, hn::And(entry, hn::Set(du, 0xFFFF)))));
      const Floats word = listed_part(hn::Sub(count, hn::Set(df, 1)));
      const Floats smoothing = hn::Set(df, heat_(beta_));
      const Floats factor = this->own_factors(l);
      const Floats others = hn::Max(hn::Load(df, other_factors_ + l), hn::Zero(df));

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
      draws_.aim(l, sums, cells, this->running_at(cells, l), hn::Sub(place, own));
      picks.in_row |= bits_of(hn::And(is_in_row, hn::Ge(place, own))) << l;

      const Floats depth = hn::Mul(uniform(2), hn::Add(factor, others));
      hn::Store(depth, df, smoothed_depth_ + l);
      picks.smoothed |= bits_of(hn::AndNot(is_in_row, hn::Lt(depth, others))) << l;
    }
    return picks;
  }

  HWY_INLINE std::size_t find_in_row(std::size_t l) const {
    const Lane& lane = lanes_[l];
    const std::size_t dense = lane.entries == 0 ? SIZE_MAX : 0;
    const std::size_t cell =
        draws_.find(l, lane.running, vectors_for(lane.entries) | (dense & vectors_), vectors_);
    return (cell & dense) | (std::bit_cast<std::uint32_t>(lane.row[cell & ~dense]) >> 16 & ~dense);
  }

  // A column of a block by the kept sums, and then a topic in it. Where rounding has left a sum
  // with no factor to it, the token stays.
  HWY_INLINE std::size_t find_smoothed(std::size_t l) const {
    const Lane& lane = lanes_[l];
    float& own_sum = Base::block_sum(lane, lane.topic);
    const float with_own = std::exchange(own_sum, own_sum - lane.own_factor);
    auto [cell, depth] =
        find_weight(lane.block_sums, visit_.scratch.blocks, smoothed_depth_[l], lane.running);
    own_sum = with_own;
    std::size_t found = lane.topic;
    const std::size_t first = cell / kWidth * kBlock + cell % kWidth;
#pragma GCC unroll 8
    for (std::size_t topic = first; topic < first + kBlock; topic += kWidth) {
      const float factor = lane.factors[topic];
      // The sign bits say, without a branch, that the depth is not passed and the factor is not 0.
      const bool here =
          (std::bit_cast<std::int32_t>(depth) | (std::bit_cast<std::int32_t>(factor) - 1)) >= 0;
      found = here ? topic : found;
      depth -= factor;
    }
    return found;
  }

  const WordTable::Row* const rows_;
  // The own topic's place in the list, shifted by 16 bits, and its count; in an unknown column.
  HWY_ALIGN_MAX float own_entry_[kGroupLanes][kWidth] = {};
  HWY_ALIGN_MAX float other_factors_[kGroupLanes] = {};
  HWY_ALIGN_MAX float smoothed_depth_[kGroupLanes];
};

}  // namespace polya::sampler::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
