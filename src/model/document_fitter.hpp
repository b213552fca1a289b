// Sharing out one document's tokens among fixed topics.
//
// Both fitters iterate the expected value of the Gibbs conditional (CVB0, Asuncion et al. 2009):
//   gamma_wk ∝ phi_kw (alpha_k + n_k - gamma_wk),   n_k = sum_w count_w gamma_wk.
// A token's own share is left out, as in the sampler, which keeps short documents from being
// overconfident. There are no random numbers, and every sum has a fixed order.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "model/word_tally.hpp"
#include "polya/ids.hpp"
#include "polya/topics.hpp"

namespace polya {

/// Calls `fit.pass()` until it moves under 3% of the tokens, and under their square root, which is
/// within the sampling noise. Going on would predict held-out words no better.
template <typename Fit>
void settle(Fit& fit, double tokens) {
  constexpr int kMaxPasses = 100;
  if (tokens <= 1) return;  // The start is exact.
  const double few = std::min(0.03 * tokens, std::sqrt(tokens));
  for (int pass = 0; pass < kMaxPasses; ++pass) {
    if (fit.pass() < few) break;
  }
}

class DocumentFitter {
 public:
  virtual ~DocumentFitter() = default;

  /// Fills n_k. The words are distinct, and there is at least one.
  virtual void expected_counts(std::span<const WordTally> words, double tokens,
                               std::span<double> counts) const = 0;

  /// For each token, the topic with the greatest theta_k phi_kw.
  virtual std::vector<TopicId> likeliest_topics(std::span<const WordId> tokens,
                                                std::span<const double> shares) const = 0;
};

/// Holds all of phi, and weighs every topic with SIMD.
std::unique_ptr<DocumentFitter> make_dense_fitter(const TopicWords& phi,
                                                  std::span<const double> alpha);

/// Weighs only the topics in which a word has a count.
std::unique_ptr<DocumentFitter> make_sparse_fitter(const TopicWords& phi,
                                                   std::span<const double> alpha);

}  // namespace polya
