// The Beta distribution: one component of a Dirichlet against all the others.
#pragma once

namespace polya {

struct Interval {
  double low = 0;
  double high = 0;
};

/// Beta(a, b), on [0, 1].
class Beta {
 public:
  /// Throws InputError unless both are positive and finite.
  Beta(double a, double b);

  double a() const { return a_; }
  double b() const { return b_; }
  double mean() const { return a_ / (a_ + b_); }

  /// The chance of a value of at most x.
  double cdf(double x) const;

  /// The x whose cdf is `probability`.
  double quantile(double probability) const;

  /// The interval that holds `level` of the mass and leaves equal tails.
  Interval interval(double level = 0.95) const;

 private:
  double a_;
  double b_;
};

}  // namespace polya
