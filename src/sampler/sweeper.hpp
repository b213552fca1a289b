// The step of training that a device carries out. Everything else is the same for all of them.
#pragma once

#include "dirichlet/polya_likelihood.hpp"
#include "polya/model.hpp"
#include "polya/random.hpp"
#include "sampler/average.hpp"
#include "sampler/conditional.hpp"

namespace polya::sampler {

/// All that the likelihood and the fitting of priors need of the assignments.
struct Tallies {
  ComponentCounts documents;
  PooledCounts topics;
};

/// Owns the counts of a chain whose Tokens it was given.
class Sweeper {
 public:
  virtual ~Sweeper() = default;

  /// Redraws the topic of every token once.
  virtual void sweep(const Priors& priors, Power power, Rng rng) = 0;

  virtual Tallies tallies(const Priors& priors) = 0;

  virtual void add_counts_to(Average& average) = 0;

  /// Brings Tokens::topics up to date.
  virtual void store_topics() = 0;
};

}  // namespace polya::sampler
