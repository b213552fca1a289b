// The fitter for many topics. A word's weight is its sparse excess plus the floors that all words
// share. The floors' few tokens are counted as one lump, and are spread over the topics at the end.
#include <hwy/cache_control.h>

#include <algorithm>
#include <array>

#include "model/document_fitter.hpp"
#include "model/sparse_phi.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/sparse_fitter.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

#include "model/arithmetic-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace polya::HWY_NAMESPACE {
namespace {

constexpr std::size_t kLanes = SparsePhi::kLanes;
constexpr hn::CappedTag<float, kLanes> kFloats;

/// Single loads, which are quicker than the processor's own gather.
HWY_INLINE auto gather(const float* values, const TopicId* topics) {
  alignas(32) std::array<float, kLanes> lanes;
#pragma GCC unroll 8
  for (std::size_t i = 0; i < hn::Lanes(kFloats); ++i) lanes[i] = values[topics[i]];
  return hn::Load(kFloats, lanes.data());
}

/// The state of one document, in scratch rows.
class SparseFit {
 public:
  SparseFit(const SparsePhi& phi, const float* alpha, float least_alpha,
            std::span<const WordTally> words, DenseRows& scratch)
      : phi_(phi),
        alpha_(alpha),
        least_alpha_(least_alpha),
        words_(words),
        width_(phi.floors().width()) {
    for (const WordTally& entry : words) cells_ += phi[entry.word].size;
    scratch.reshape(6 + cells_ / width_, width_);
    pulls_ = scratch[0];
    counts_ = scratch[1];
    earlier_counts_ = scratch[2];
    bases_ = scratch[3];
    weights_ = scratch[4];
    gamma_ = scratch[5];
  }

  /// gamma_wk ∝ phi_kw alpha_k
  void start() {
    std::fill_n(gamma_, cells_, 0.0F);
    std::copy_n(alpha_, width_, bases_);
    std::copy_n(alpha_, width_, pulls_);
    update_words(alpha_);
  }

  /// Updates every word once, and gives the number of tokens that moved.
  float pass() {
    std::copy_n(counts_, width_, earlier_counts_);
    update_words(pulls_);
    if (words_.size() >= kWordsForTrend) follow_trend();
    return moved_tokens<kLanes>(width_, counts_, earlier_counts_);
  }

  void finish(std::span<double> counts) const {
    const float* floors = phi_.floors()[0];
    double floor = 0;
    for (std::size_t k = 0; k < counts.size(); ++k) {
      counts[k] = static_cast<double>(floors[k]) * (alpha_[k] + counts_[k]);
      floor += counts[k];
    }
    const double scale = lump_ / floor;
    for (std::size_t k = 0; k < counts.size(); ++k) counts[k] = counts_[k] + counts[k] * scale;
  }

 private:
  static constexpr std::size_t kWordsForTrend = 64;
  static constexpr std::size_t kWordsAhead = 4;

  /// Weighs the topics by `pulls`, and moves the tokens in pulls_.
  void update_words(const float* pulls) {
    const float* floors = phi_.floors()[0];
    const float all_floors = store_and_sum<kLanes>(width_, weights_, [&](std::size_t k) HWY_ATTR {
      const auto pull = hn::Max(hn::Load(kFloats, pulls + k), hn::Set(kFloats, least_alpha_));
      return hn::Mul(hn::Load(kFloats, floors + k), pull);
    });
    lump_ = 0;
    float* gamma = gamma_;
    for (std::size_t i = 0; i < words_.size(); ++i) {
      fetch_ahead(i);
      const SparsePhi::Row row = phi_[words_[i].word];
      const float floor = row.floor * all_floors;
      const float scale = 1 / (floor + weigh(row, pulls, gamma));
      lump_ += words_[i].count * (floor * scale);
      move(row, words_[i].count, scale, gamma);
      gamma += row.size;
    }
    for (std::size_t k = 0; k < width_; k += hn::Lanes(kFloats)) {
      const auto count = hn::Sub(hn::Load(kFloats, pulls_ + k), hn::Load(kFloats, bases_ + k));
      hn::Store(hn::Max(count, hn::Zero(kFloats)), kFloats, counts_ + k);
    }
  }

  // A word's row is far from the last one's, so the processor cannot guess where it starts.
  HWY_INLINE void fetch_ahead(std::size_t i) const {
    const SparsePhi::Row row = phi_[words_[std::min(i + kWordsAhead, words_.size() - 1)].word];
    hwy::Prefetch(row.topics);
    hwy::Prefetch(row.excess);
  }

  // excess_kw (alpha_k + n_k - gamma_wk); rounding may leave the difference too small.
  HWY_INLINE float weigh(const SparsePhi::Row& row, const float* pulls, const float* gamma) const {
    const auto least = hn::Set(kFloats, least_alpha_);
    return store_and_sum<kLanes>(row.size, weights_, [=](std::size_t i) HWY_ATTR {
      const auto others = hn::Sub(gather(pulls, row.topics + i), hn::Load(kFloats, gamma + i));
      return hn::Mul(hn::LoadU(kFloats, row.excess + i), hn::Max(others, least));
    });
  }

  HWY_INLINE void move(const SparsePhi::Row& row, float count, float scale, float* gamma) const {
    float* const moves = weights_;
    for (std::size_t i = 0; i < row.size; i += hn::Lanes(kFloats)) {
      const auto share = hn::Mul(hn::Load(kFloats, moves + i), hn::Set(kFloats, scale));
      const auto change = hn::Sub(share, hn::Load(kFloats, gamma + i));
      hn::Store(share, kFloats, gamma + i);
      hn::Store(hn::Mul(hn::Set(kFloats, count), change), kFloats, moves + i);
    }
    float* const pulls = pulls_;
    for (std::size_t i = 0; i < row.size; i += kLanes) {
#pragma GCC unroll 8
      for (std::size_t lane = 0; lane < kLanes; ++lane)
        pulls[row.topics[i + lane]] += moves[i + lane];
    }
  }

  // A topic's first token may be the very one that is being weighed, so it takes no part.
  void follow_trend() {
    for (std::size_t k = 0; k < width_; k += hn::Lanes(kFloats)) {
      const auto count = hn::Load(kFloats, counts_ + k);
      const auto others = hn::Max(hn::Sub(count, hn::Set(kFloats, 1)), hn::Zero(kFloats));
      const auto ahead = hn::Mul(others, trend_of(count, hn::Load(kFloats, earlier_counts_ + k)));
      const auto base = hn::Add(hn::Load(kFloats, alpha_ + k), ahead);
      hn::Store(base, kFloats, bases_ + k);
      hn::Store(hn::Add(base, count), kFloats, pulls_ + k);
    }
  }

  const SparsePhi& phi_;
  const float* alpha_;
  float least_alpha_;
  std::span<const WordTally> words_;
  std::size_t width_;
  std::size_t cells_ = 0;
  double lump_ = 0;  // The tokens that the floors explain.
  float* pulls_;     // bases_ + n_k, as one number so that a cell takes one gather.
  float* bases_;     // alpha_k, and the trend.
  float* counts_;    // n_k after the last pass.
  float* earlier_counts_;
  float* weights_;
  float* gamma_;  // The words' rows, end to end.
};

}  // namespace

void fit_sparse(const SparsePhi& phi, const float* alpha, float least_alpha,
                std::span<const WordTally> words, double tokens, DenseRows& scratch,
                std::span<double> counts) {
  SparseFit fit(phi, alpha, least_alpha, words, scratch);
  fit.start();
  settle(fit, tokens);
  fit.finish(counts);
}

}  // namespace polya::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace polya {
namespace {

HWY_EXPORT(fit_sparse);

class SparseFitter final : public DocumentFitter {
 public:
  SparseFitter(const TopicWords& phi, std::span<const double> alpha) : phi_(phi) {
    alpha_.reshape(1, alpha.size());
    alpha_.set_prior(0, alpha);
    least_alpha_ = std::ranges::min(std::span(alpha_[0], alpha.size()));
  }

  void expected_counts(std::span<const WordTally> words, double tokens,
                       std::span<double> counts) const override {
    thread_local DenseRows scratch;
    HWY_DYNAMIC_DISPATCH(fit_sparse)(phi_, alpha_[0], least_alpha_, words, tokens, scratch, counts);
  }

  std::vector<TopicId> likeliest_topics(std::span<const WordId> tokens,
                                        std::span<const double> shares) const override {
    const float* floors = phi_.floors()[0];
    TopicId best_floor = 0;
    for (std::size_t k = 0; k < shares.size(); ++k) {
      if (shares[k] * floors[k] > shares[best_floor] * floors[best_floor]) {
        best_floor = static_cast<TopicId>(k);
      }
    }
    std::vector<TopicId> topics(tokens.size(), best_floor);
    for (std::size_t token = 0; token < tokens.size(); ++token) {
      const SparsePhi::Row row = phi_[tokens[token]];
      double best = shares[best_floor] * (row.floor * floors[best_floor]);
      for (std::size_t i = 0; i < row.size; ++i) {
        const TopicId k = row.topics[i];
        const double weight = shares[k] * (row.floor * floors[k] + row.excess[i]);
        if (weight <= best) continue;
        best = weight;
        topics[token] = k;
      }
    }
    return topics;
  }

 private:
  SparsePhi phi_;
  DenseRows alpha_;
  float least_alpha_;
};

}  // namespace

std::unique_ptr<DocumentFitter> make_sparse_fitter(const TopicWords& phi,
                                                   std::span<const double> alpha) {
  return std::make_unique<SparseFitter>(phi, alpha);
}

}  // namespace polya
#endif
