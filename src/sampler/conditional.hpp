// The parts of the Gibbs conditional that belong to no one document or word.
#pragma once

#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include "polya/priors.hpp"

namespace polya::sampler {

/// Raises weights to a power of `numerator` / 256, as a line through the bits of the float: within
/// a few percent, which is all that warming up needs.
struct Power {
  static constexpr std::uint32_t kOne = 256;
  std::uint32_t numerator = kOne;

  constexpr std::uint32_t offset() const { return (0x3F800000 / kOne) * (kOne - numerator); }
  constexpr float operator()(float weight) const {
    return std::bit_cast<float>(std::bit_cast<std::uint32_t>(weight) / kOne * numerator + offset());
  }
  constexpr bool heated() const { return numerator != kOne; }
};

inline constexpr Power kSquareRoot{Power::kOne / 2};

/// How far round the circle of weights a draw goes. It varies, so that a token can reach every
/// topic.
constexpr float shift_for(float uniform) { return 0.375F + uniform / 4; }

/// 1 / (n_k + Vβ), to the power.
constexpr float inverse_total(std::int64_t total, float prior_mass, Power power) {
  const float inverse = 1 / (static_cast<float>(total > 0 ? total : 0) + prior_mass);
  return power.heated() ? power(inverse) : inverse;
}

/// Each array has whole blocks and at least one cell past the last topic, where it is 0.
struct Conditional {
  struct alignas(16) Topic {
    float alpha = 0;
    float inverse = 0;
    float inverse_without = 0;  ///< With one token fewer, for that token's own topic.
    float spare = 0;            ///< So that a kernel can load the four at once.
  };

  Conditional(const Priors& priors, std::size_t vocabulary, Power power);

  /// Takes the number of tokens in each topic.
  void set_totals(std::span<const std::int64_t> totals);

  std::size_t topics;
  Power power;
  float beta;
  std::vector<float> alpha;
  std::vector<float> prior_mass;  ///< Vβ, and the topic's word priors.
  std::vector<float> inverse;
  std::vector<Topic> by_topic;
};

}  // namespace polya::sampler
