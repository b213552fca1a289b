// Random numbers that are the same on every platform.
#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <utility>

namespace polya {

/// The seed used when none is given.
inline constexpr std::uint64_t kDefaultSeed = 1;

/// SplitMix64 (Steele, Lea and Flood 2014). Streams are keyed by the work they serve, never by the
/// thread that does it.
class Rng {
 public:
  using result_type = std::uint64_t;

  explicit constexpr Rng(std::uint64_t seed) : state_(mix(seed + kGolden)) {}

  /// An independent stream for one piece of work: `Rng(seed).stream(sweep).stream(block)`.
  constexpr Rng stream(std::uint64_t key) const { return Rng(state_ ^ mix(key + kGolden)); }

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return std::numeric_limits<result_type>::max(); }
  constexpr result_type operator()() { return mix(state_ += kGolden); }

  /// Uniform on [0, 1).
  constexpr double uniform() { return static_cast<double>((*this)() >> 11) * 0x1p-53; }

  /// Uniform on the integers below `bound`, which is positive.
  constexpr std::uint64_t below(std::uint64_t bound) {
    return static_cast<std::uint64_t>((static_cast<__uint128_t>((*this)()) * bound) >> 64);
  }

  template <typename T>
  constexpr void shuffle(std::span<T> items) {
    for (std::size_t n = items.size(); n > 1; --n) std::swap(items[n - 1], items[below(n)]);
  }

 private:
  static constexpr std::uint64_t kGolden = 0x9E3779B97F4A7C15;

  static constexpr std::uint64_t mix(std::uint64_t x) {
    x = (x ^ (x >> 30)) * 0xBF58476D1CE4E5B9;
    x = (x ^ (x >> 27)) * 0x94D049BB133111EB;
    return x ^ (x >> 31);
  }

  std::uint64_t state_;
};

}  // namespace polya
