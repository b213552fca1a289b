// Functions that give the same bits on every platform, which libm's do not. They use only
// + - * / and bit operations, and are good to about 15 digits.
#pragma once

#include <cstdint>

namespace polya::portable {

/// ln x. Zero gives -infinity and a negative number NaN.
double log(double x);

/// ln(1 + x) for finite x > -1, accurate also where x is tiny.
double log1p(double x);

double exp(double x);

/// ln Γ(x) for x > 0.
double lgamma(double x);

/// ψ(x) = d/dx ln Γ(x) for x > 0.
double digamma(double x);

/// ln x(x+1)...(x+n-1) = ln Γ(x+n) - ln Γ(x) for x > 0, without the cancellation at large x.
double log_rising(double x, std::uint64_t n);

/// Its derivative in x: 1/x + ... + 1/(x+n-1) = ψ(x+n) - ψ(x).
double digamma_rising(double x, std::uint64_t n);

}  // namespace polya::portable
