#include "model/dense_rows.hpp"

#include <algorithm>

namespace polya {

void DenseRows::reshape(std::size_t rows, std::size_t columns) {
  const std::size_t blocks_in_row = (columns + kLanes - 1) / kLanes;
  width_ = blocks_in_row * kLanes;
  blocks_.resize(std::max(blocks_.size(), rows * blocks_in_row));
}

double DenseRows::set_scaled(std::size_t row, std::span<const double> values) {
  const double largest = std::ranges::max(values);
  const auto scaled = [scale = 1 / largest](double value) {
    return static_cast<float>(value * scale);
  };
  float* const start = (*this)[row];
  std::fill(std::ranges::transform(values, start, scaled).out, start + width_, 0.0F);
  return largest;
}

void DenseRows::set_prior(std::size_t row, std::span<const double> prior) {
  const auto bounded = [](double value) {
    return static_cast<float>(std::clamp(value, 1e-20, 1e20));
  };
  float* const start = (*this)[row];
  std::fill(std::ranges::transform(prior, start, bounded).out, start + width_, 0.0F);
}

}  // namespace polya
