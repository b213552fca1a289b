// What the start sorts into clusters, in the order in which it does so.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "polya/priors.hpp"
#include "polya/random.hpp"
#include "sampler/tokens.hpp"

namespace polya::sampler {

/// A document, or part of one that would fill more than half a topic.
struct Piece {
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  std::size_t place = 0;  ///< Among the pieces of all ranks.
};

struct PieceOrder {
  std::vector<Piece> own;  ///< This rank's, by rising place.
  std::size_t places = 0;
  /// The piece in each of the first so many places starts the cluster `place % topics`.
  std::size_t founders = 0;
};

/// A random order, but that the pieces richest in a topic's seed words are its founders.
PieceOrder order_pieces(const Tokens& tokens, std::size_t topics, std::span<const WordPrior> seeds,
                        Rng rng);

}  // namespace polya::sampler
