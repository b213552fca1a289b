// The kernel for some dozens of topics, where every word has a dense row.
#if defined(POLYA_SAMPLER_WIDE_KERNEL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef POLYA_SAMPLER_WIDE_KERNEL_INL
#undef POLYA_SAMPLER_WIDE_KERNEL_INL
#else
#define POLYA_SAMPLER_WIDE_KERNEL_INL
#endif

#include "sampler/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace polya::sampler::HWY_NAMESPACE {

template <bool kHeated>
class WideKernel : Lanes<kHeated, false> {
  using Base = Lanes<kHeated, false>;
  using Base::active_, Base::beta_, Base::draws_, Base::heat_, Base::lanes_, Base::own_,
      Base::vectors_, Base::visit_;
  using Lane = typename Base::Lane;

 public:
  explicit WideKernel(const Visit& visit) : Base(visit) {}

  HWY_INLINE Move* run(Move* moves) {
    const auto open = [&](Lane& lane) HWY_ATTR { look_ahead(lane, 0); };
    this->walk(open, [&](std::size_t step) HWY_ATTR {
      for (std::size_t l = 0; l < active_; ++l) {
        this->take_out(l, step);
        look_ahead(lanes_[l], step + 1);
      }
      for (std::size_t l = 0; l < active_; ++l) weigh(l, step);
      const unsigned moved = this->active_bits() & pick(visit_.uniforms + step * kGroupLanes);
      for (std::size_t l = 0; l < active_; ++l) {
        this->put_back(l);
        prefetch_half(lanes_[l], 1);
      }
      std::size_t drawn[kGroupLanes];
      for (const std::size_t l : SetBits{moved})
        drawn[l] = draws_.find(l, lanes_[l].running, vectors_, vectors_);
      for (const std::size_t l : SetBits{moved}) this->move(l, step, drawn[l], moves++);
    });
    return moves;
  }

 private:
  // The processor has room for only so many loads from afar, so a row is asked for half at a time,
  // in different stages.
  HWY_INLINE void prefetch_half(const Lane& lane, std::size_t half) const {
    for (std::size_t v = 2 * half; v <= row_vectors_; v += 4)
      __builtin_prefetch(lane.next_row + v * kWidth);
  }

  HWY_INLINE void look_ahead(Lane& lane, std::size_t step) {
    lane.next_row = this->cells_ + this->words_[lane.first_token + step] * row_vectors_ * kWidth;
    prefetch_half(lane, 0);
  }

  HWY_INLINE void weigh(std::size_t l, std::size_t step) {
    const Lane& lane = lanes_[l];
    if (HWY_LIKELY(as_shorts(lane.row)[own_.topic[l]] != 0)) {
      weigh_row(l, as_shorts(lane.row));
    } else {
      const WordTable::Row row = visit_.table.rows()[this->words_[lane.first_token + step]];
      weigh_row(l, this->cells_ + row.first_vector * kWidth);
    }
  }

  template <typename Cell>
  HWY_INLINE void weigh_row(std::size_t l, const Cell* row) {
    const Lane& lane = lanes_[l];
    const auto weight = [row, factors = lane.factors, beta = hn::Set(df, beta_),
                         heat = heat_](std::size_t k) HWY_ATTR {
      return hn::Mul(heat(hn::Add(load_counts(row + k), beta)), hn::Load(df, factors + k));
    };
    sum_columns(vectors_, weight, lane.running, draws_.totals[l]);
    this->mark_own(l, own_.topic[l], row[own_.topic[l]]);
  }

  // Returns a bit for each lane whose token leaves its topic.
  HWY_INLINE unsigned pick(const float* uniforms) {
    unsigned moved = 0;
    for (std::size_t l = 0; l < kGroupLanes; l += hn::Lanes(df)) {
      const Floats others = hn::Sub(hn::Load(df, own_.in_word + l), hn::Set(df, 1));
      const Floats own = hn::Mul(this->own_factors(l), heat_(hn::Add(others, hn::Set(df, beta_))));
      const ColumnSums sums(draws_.totals + l);
      const Floats place = shifted(hn::Mul(hn::LoadU(df, uniforms + l), own),
                                   hn::Add(own, sums.total()), visit_.shift);
      this->aim(l, sums, hn::Sub(place, own));
      moved |= bits_of(hn::Ge(place, own)) << l;
    }
    return moved;
  }

  const std::size_t row_vectors_ = WordTable::short_vectors(visit_.conditional.topics);
};

}  // namespace polya::sampler::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
