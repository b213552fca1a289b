// What happens at each sweep: how hot it is, and whether priors are refitted or counts averaged.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "polya/model.hpp"
#include "sampler/sweeper.hpp"

namespace polya::sampler {

/// A number of sweeps that suits a corpus of this many tokens.
int default_sweeps(std::uint64_t tokens);

/// Whether the likelihood had stopped rising by the end of this curve.
bool has_settled(std::span<const CurvePoint> curve);

/// Sweeps are numbered from 1.
struct Plan {
  int sweeps = 0;
  bool fixed_priors = false;
  bool warm_up = true;  ///< False where the topics must stay those of an earlier model.
  std::size_t topics = 0;
  double mean_length = 0;  ///< Of the documents that have tokens.

  /// The power to which the weights are raised.
  Power power(int sweep) const;

  /// Whether the likelihood is measured after this sweep, and the priors refitted unless fixed.
  bool measures(int sweep) const;
  void refit(Priors& priors, const Tallies& tallies, int sweep) const;

  /// Whether topics may be split, merged or renumbered after this sweep.
  bool repairs(int sweep) const;

  bool averages(int sweep) const;

 private:
  /// From 1, through the first sweeps, down to 0.
  double heat(int sweep) const;
};

}  // namespace polya::sampler
