// Rows of floats, one value a topic, laid out for SIMD.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace polya {

/// Each row is aligned, and padded to a multiple of kLanes.
class DenseRows {
 public:
  static constexpr std::size_t kLanes = 16;

  /// Keeps the memory it has, so the values are arbitrary until they are set.
  void reshape(std::size_t rows, std::size_t columns);

  std::size_t width() const { return width_; }

  float* operator[](std::size_t row) {
    return reinterpret_cast<float*>(blocks_.data()) + row * width_;
  }
  const float* operator[](std::size_t row) const {
    return reinterpret_cast<const float*>(blocks_.data()) + row * width_;
  }

  /// Sets a row to the values divided by the largest, which it returns, and its padding to zero.
  double set_scaled(std::size_t row, std::span<const double> values);

  /// Sets a row to a prior, kept within the range in which sums of floats are positive and finite.
  void set_prior(std::size_t row, std::span<const double> prior);

 private:
  struct alignas(kLanes * sizeof(float)) Block {
    float lanes[kLanes];  // NOLINT(modernize-avoid-c-arrays)
  };

  std::size_t width_ = 0;
  std::vector<Block> blocks_;
};

}  // namespace polya
