// The fitter for few topics. Rows are padded to 16 logical lanes, which every SIMD target adds up
// in the same order.
#include <hwy/cache_control.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "model/dense_rows.hpp"
#include "model/document_fitter.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "model/dense_fitter.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.
#include <hwy/highway.h>

#include "model/arithmetic-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace polya::HWY_NAMESPACE {
namespace {

constexpr std::size_t kLanes = DenseRows::kLanes;
constexpr hn::CappedTag<float, kLanes> kFloats;

/// The state of one document, in scratch rows.
class DenseFit {
 public:
  DenseFit(const DenseRows& phi, const float* alpha, std::span<const WordTally> words,
           DenseRows& scratch)
      : phi_(phi), alpha_(alpha), words_(words), width_(phi.width()) {
    scratch.reshape(3 + kBlock + words.size(), width_);
    counts_ = scratch[0];
    earlier_counts_ = scratch[1];
    trend_ = scratch[2];
    weights_ = scratch[3];
    gamma_ = scratch[3 + kBlock];
  }

  /// gamma_wk ∝ phi_kw alpha_k
  void start() {
    std::fill_n(counts_, width_, 0.0F);
    std::fill_n(trend_, width_, 1.0F);
    std::fill_n(gamma_, words_.size() * width_, 0.0F);
    update_in_blocks(kBlock, [this](std::size_t i, float* weights) HWY_ATTR {
      const float* phi = phi_[words_[i].word];
      return store_and_sum<kLanes>(width_, weights, [phi, alpha = alpha_](std::size_t k) HWY_ATTR {
        return hn::Mul(hn::Load(kFloats, phi + k), hn::Load(kFloats, alpha + k));
      });
    });
  }

  /// Updates every word once, and gives the number of tokens that moved. The words of a block do
  /// not wait for each other; in a short document they must, or two words could swap topics for
  /// ever.
  float pass() {
    std::copy_n(counts_, width_, earlier_counts_);
    const std::size_t block = std::clamp<std::size_t>(words_.size() / kBlock, 1, kBlock);
    update_in_blocks(block,
                     [this](std::size_t i, float* weights) HWY_ATTR { return weigh(i, weights); });
    if (block == kBlock) follow_trend();
    return moved_tokens<kLanes>(width_, counts_, earlier_counts_);
  }

  void finish(std::span<double> counts) const {
    for (std::size_t k = 0; k < counts.size(); ++k) counts[k] = std::abs(counts_[k]);
  }

 private:
  static constexpr std::size_t kBlock = 8;

  template <typename Weigh>
  HWY_INLINE void update_in_blocks(std::size_t block, const Weigh& weigh_word) {
    std::array<float, kBlock> sums{};
    for (std::size_t first = 0; first < words_.size(); first += block) {
      const std::size_t size = std::min(block, words_.size() - first);
      for (std::size_t b = 0; b < size; ++b) sums[b] = weigh_word(first + b, weights_ + b * width_);
      for (std::size_t b = 0; b < size; ++b) {
        fetch_ahead(first + b);
        move(first + b, weights_ + b * width_, sums[b]);
      }
    }
  }

  void follow_trend() {
    for (std::size_t k = 0; k < width_; k += hn::Lanes(kFloats)) {
      const auto trend =
          trend_of(hn::Load(kFloats, counts_ + k), hn::Load(kFloats, earlier_counts_ + k));
      hn::Store(hn::Add(hn::Set(kFloats, 1), trend), kFloats, trend_ + k);
    }
  }

  // A word's row of phi is far from the last one's, so the processor cannot guess it.
  HWY_INLINE void fetch_ahead(std::size_t i) const {
    const float* phi = phi_[words_[std::min(i + kBlock, words_.size() - 1)].word];
    for (std::size_t k = 0; k < width_; k += kLanes) hwy::Prefetch(phi + k);
  }

  // phi_kw (alpha_k + n_k - gamma_wk)
  HWY_INLINE float weigh(std::size_t i, float* weights) const {
    const float* phi = phi_[words_[i].word];
    const float* gamma = gamma_ + i * width_;
    const float* counts = counts_;
    const float* trend = trend_;
    const float* alpha = alpha_;
    return store_and_sum<kLanes>(width_, weights, [=](std::size_t k) HWY_ATTR {
      // Rounding may leave the difference just below zero.
      const auto others = hn::AbsDiff(hn::Load(kFloats, counts + k), hn::Load(kFloats, gamma + k));
      const auto ahead = hn::Mul(others, hn::Load(kFloats, trend + k));
      return hn::Mul(hn::Load(kFloats, phi + k), hn::Add(ahead, hn::Load(kFloats, alpha + k)));
    });
  }

  HWY_INLINE void move(std::size_t i, const float* weights, float sum) const {
    float* gamma = gamma_ + i * width_;
    float* counts = counts_;
    const auto scale = hn::Set(kFloats, 1 / sum);
    const auto count = hn::Set(kFloats, words_[i].count);
    for (std::size_t k = 0, width = width_; k < width; k += hn::Lanes(kFloats)) {
      const auto share = hn::Mul(hn::Load(kFloats, weights + k), scale);
      const auto moved = hn::Mul(count, hn::Sub(share, hn::Load(kFloats, gamma + k)));
      hn::Store(share, kFloats, gamma + k);
      hn::Store(hn::Add(hn::Load(kFloats, counts + k), moved), kFloats, counts + k);
    }
  }

  const DenseRows& phi_;
  const float* alpha_;
  std::span<const WordTally> words_;
  std::size_t width_;
  float* counts_;
  float* earlier_counts_;
  float* trend_;
  float* weights_;  // kBlock rows.
  float* gamma_;    // One row a word.
};

}  // namespace

void fit_dense(const DenseRows& phi, const float* alpha, std::span<const WordTally> words,
               double tokens, DenseRows& scratch, std::span<double> counts) {
  DenseFit fit(phi, alpha, words, scratch);
  fit.start();
  settle(fit, tokens);
  fit.finish(counts);
}

}  // namespace polya::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace polya {
namespace {

HWY_EXPORT(fit_dense);

class DenseFitter final : public DocumentFitter {
 public:
  DenseFitter(const TopicWords& phi, std::span<const double> alpha) : topics_(phi.topics()) {
    alpha_.reshape(1, topics_);
    alpha_.set_prior(0, alpha);
    phi_.reshape(phi.words(), topics_);
    std::vector<double> row(topics_);
    for (WordId word = 0; word < phi.words(); ++word) {
      phi.probabilities(word, row);
      phi_.set_scaled(word, row);
    }
  }

  void expected_counts(std::span<const WordTally> words, double tokens,
                       std::span<double> counts) const override {
    thread_local DenseRows scratch;
    HWY_DYNAMIC_DISPATCH(fit_dense)(phi_, alpha_[0], words, tokens, scratch, counts);
  }

  std::vector<TopicId> likeliest_topics(std::span<const WordId> tokens,
                                        std::span<const double> shares) const override {
    std::vector<TopicId> topics(tokens.size());
    for (std::size_t i = 0; i < tokens.size(); ++i) {
      const float* phi = phi_[tokens[i]];
      double best = 0;
      for (std::size_t k = 0; k < topics_; ++k) {
        if (shares[k] * phi[k] <= best) continue;
        best = shares[k] * phi[k];
        topics[i] = static_cast<TopicId>(k);
      }
    }
    return topics;
  }

 private:
  std::size_t topics_;
  DenseRows alpha_;
  DenseRows phi_;
};

}  // namespace

std::unique_ptr<DocumentFitter> make_dense_fitter(const TopicWords& phi,
                                                  std::span<const double> alpha) {
  return std::make_unique<DenseFitter>(phi, alpha);
}

}  // namespace polya
#endif
