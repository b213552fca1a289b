#include "dirichlet/portable_math.hpp"

#include <array>
#include <bit>
#include <cstddef>
#include <limits>
#include <numbers>

namespace polya::portable {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr int kFractionBits = 52;
constexpr int kExponentBias = 1023;

// ln 2 in two parts. The first has 32 bits, so its product with any exponent is exact.
constexpr double kLn2High = 0x1.62e42feep-1;
constexpr double kLn2Low = 0x1.a39ef35793c76p-33;
constexpr double kHalfLn2Pi = 0.91893853320467274178;

// From here on, the asymptotic series below are exact to the last digit.
constexpr double kAsymptotic = 12;

// Up to this many terms, summing them is quicker than the series.
constexpr std::uint64_t kFewTerms = 8;

// c[0] + c[1] x + c[2] x² + ...
template <std::size_t N>
double polynomial(const std::array<double, N>& c, double x) {
  double sum = c[N - 1];
  for (std::size_t i = N - 1; i-- > 0;) sum = sum * x + c[i];
  return sum;
}

double power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + kExponentBias)
                               << kFractionBits);
}

// ln Γ(x) - [(x - 1/2) ln x - x + ln √(2π)] = Σ B_2j / (2j (2j-1) x^(2j-1)), B being Bernoulli's.
double lgamma_tail(double x) {
  constexpr std::array kTerms{1.0 / 12,   -1.0 / 360,      1.0 / 1260, -1.0 / 1680,
                              1.0 / 1188, -691.0 / 360360, 1.0 / 156};
  return polynomial(kTerms, 1 / (x * x)) / x;
}

// ln x - ψ(x) = 1/(2x) + Σ B_2j / (2j x^2j).
double digamma_tail(double x) {
  constexpr std::array kTerms{1.0 / 12,  -1.0 / 120,     1.0 / 252, -1.0 / 240,
                              1.0 / 132, -691.0 / 32760, 1.0 / 12};
  const double inverse = 1 / x;
  return inverse * (0.5 + inverse * polynomial(kTerms, inverse * inverse));
}

}  // namespace

double log(double x) {
  if (x == 0) return -kInfinity;
  if (!(x > 0)) return std::numeric_limits<double>::quiet_NaN();
  if (x == kInfinity) return x;

  // x = m 2^e with m between 1/√2 and √2.
  int exponent = -kExponentBias;
  if (x < std::numeric_limits<double>::min()) {
    x *= power_of_two(kFractionBits);
    exponent -= kFractionBits;
  }
  const auto bits = std::bit_cast<std::uint64_t>(x);
  exponent += static_cast<int>(bits >> kFractionBits);
  constexpr std::uint64_t kFraction = (std::uint64_t{1} << kFractionBits) - 1;
  auto m = std::bit_cast<double>((bits & kFraction) | std::bit_cast<std::uint64_t>(1.0));
  if (m > std::numbers::sqrt2) {
    m /= 2;
    ++exponent;
  }

  // ln m = 2 artanh s = 2s (1 + s²/3 + s⁴/5 + ...) with s = (m - 1) / (m + 1).
  constexpr std::array kTerms{1.0 / 3,  1.0 / 5,  1.0 / 7,  1.0 / 9,  1.0 / 11,
                              1.0 / 13, 1.0 / 15, 1.0 / 17, 1.0 / 19, 1.0 / 21};
  const double s = (m - 1) / (m + 1);
  const double tail = 2 * s * (s * s) * polynomial(kTerms, s * s);
  return exponent * kLn2High + (2 * s + (tail + exponent * kLn2Low));
}

double log1p(double x) {
  // The quotient makes up for what rounding took from 1 + x.
  const double rounded = 1 + x;
  return rounded == 1 ? x : log(rounded) * (x / (rounded - 1));
}

double exp(double x) {
  if (x < -746) return 0;
  if (!(x < 710)) return x * kInfinity;

  // e^x = 2^k e^r with |r| ≤ ln 2 / 2, and e^r by its Taylor series.
  constexpr auto kTerms = [] {
    std::array<double, 14> terms{1};
    for (std::size_t i = 1; i < terms.size(); ++i) terms[i] = terms[i - 1] / static_cast<double>(i);
    return terms;
  }();
  const int k = static_cast<int>(x * std::numbers::log2e + (x < 0 ? -0.5 : 0.5));
  const double r = (x - k * kLn2High) - k * kLn2Low;
  // In two factors, since 2^k itself may lie outside the normal range.
  return polynomial(kTerms, r) * power_of_two(k / 2) * power_of_two(k - k / 2);
}

double lgamma(double x) {
  if (x == 1 || x == 2) return 0;
  double product = 1;  // Γ(x) = Γ(x + 1) / x
  while (x < kAsymptotic) product *= x++;
  return (x - 0.5) * log(x) - x + kHalfLn2Pi + lgamma_tail(x) - log(product);
}

double digamma(double x) {
  double sum = 0;  // ψ(x) = ψ(x + 1) - 1/x
  while (x < kAsymptotic) sum += 1 / x++;
  return log(x) - digamma_tail(x) - sum;
}

double log_rising(double x, std::uint64_t n) {
  if (n == 0) return 0;
  if (n == 1) return log(x);
  const auto steps = static_cast<double>(n);
  const double end = x + steps;
  if (x < kAsymptotic) return lgamma(end) - lgamma(x);
  return (x - 0.5) * log1p(steps / x) + steps * (log(end) - 1) +
         (lgamma_tail(end) - lgamma_tail(x));
}

double digamma_rising(double x, std::uint64_t n) {
  if (n <= kFewTerms) {
    double sum = 0;
    for (std::uint64_t i = 0; i < n; ++i) sum += 1 / (x + static_cast<double>(i));
    return sum;
  }
  const auto steps = static_cast<double>(n);
  if (x < kAsymptotic) return digamma(x + steps) - digamma(x);
  return log1p(steps / x) + (digamma_tail(x) - digamma_tail(x + steps));
}

}  // namespace polya::portable
