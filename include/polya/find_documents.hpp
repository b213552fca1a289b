// Finding documents by their topics. Those without tokens are never found.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "polya/corpus.hpp"
#include "polya/model.hpp"

namespace polya {

struct FoundDocument {
  std::size_t document = 0;  ///< A row of the corpus.
  double score = 0;
  std::size_t tokens = 0;
};

struct FindOptions {
  std::size_t count = 10;
  int threads = 0;  ///< 0 means every usable core. The result does not depend on it.
};

/// The documents or passages with the largest share of a topic, which is their score.
std::vector<FoundDocument> best_documents(const Model& model, const Corpus& corpus,
                                          std::size_t topic, const FindOptions& options = {});

/// The same for every topic, which takes no longer.
std::vector<std::vector<FoundDocument>> best_documents_by_topic(const Model& model,
                                                                const Corpus& corpus,
                                                                const FindOptions& options = {});

/// The other sources whose shares are most like those of the first source with this id, each by its
/// first row. The score is the Bhattacharyya coefficient, sum_k sqrt(p_k q_k): 1 for equal shares.
std::vector<FoundDocument> similar_documents(const Model& model, const Corpus& corpus,
                                             std::string_view id, const FindOptions& options = {});

}  // namespace polya
