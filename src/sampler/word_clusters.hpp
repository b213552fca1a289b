// Words sorted into clusters by the documents that they are in.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "polya/corpus.hpp"
#include "polya/priors.hpp"
#include "polya/random.hpp"
#include "support/workers.hpp"

namespace polya::sampler {

/// A word that would fill more than a cluster is cut in equal pieces, which may go to several.
struct WordClusters {
  /// The cluster of each piece of the word; none if the documents lack it.
  std::span<const TopicId> of(WordId word) const {
    return {by_piece.data() + first_piece[word], by_piece.data() + first_piece[word + 1]};
  }

  std::vector<std::uint32_t> first_piece{0};
  std::vector<TopicId> by_piece;
  std::vector<float> by_size;  ///< For each cluster, about 1 / √(its tokens).
};

/// Three passes of k-means, over documents with fewer than 2^32 tokens in all. A seed word stays in
/// the cluster of its topic.
WordClusters cluster_words(Documents documents, std::size_t vocabulary, std::size_t clusters,
                           std::span<const WordPrior> seeds, Rng rng, const Workers& workers);

}  // namespace polya::sampler
