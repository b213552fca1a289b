// A bounded sample of the documents of all ranks, for work that needs one view of the corpus.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "polya/corpus.hpp"
#include "sampler/tokens.hpp"

namespace polya::sampler {

/// Every rank gets the same one.
struct DocumentSample {
  /// Each token has the same chance, such that some `most_tokens` are taken. A short document is
  /// taken whole or not at all, and of a long one a part.
  DocumentSample(const Tokens& tokens, std::uint64_t most_tokens);

  Documents documents;
  std::vector<TopicId> topics;  ///< Of each token.
};

}  // namespace polya::sampler
