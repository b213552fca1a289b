// The topic shares of a source that was cut in passages.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "polya/corpus.hpp"
#include "polya/infer.hpp"

namespace polya {

/// theta = sum_p n_p theta_p / sum_p n_p over passages p, kept as a running mean.
struct Mixture {
  std::size_t tokens = 0;
  std::vector<double> shares;

  void add(std::size_t passage_tokens, std::span<const double> passage_shares);
};

/// Calls `visit_source(first row, mixture)` for each source in order, after `visit_row`, if there
/// is one, has seen its rows.
void for_each_source(const Inferencer& inferencer, const Corpus& corpus, int threads,
                     const std::function<void(std::size_t, const Mixture&)>& visit_source,
                     const Inferencer::Visitor& visit_row = {});

}  // namespace polya
