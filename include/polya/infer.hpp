// The topic shares of documents under a trained model.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "polya/corpus.hpp"
#include "polya/ids.hpp"
#include "polya/model.hpp"

namespace polya {

/// Make one and reuse it, from any number of threads. It keeps no reference to the model, and
/// copies share their tables. A document's shares depend only on the model and on which words it
/// has how often: not on their order, the batch, the thread count or the processor.
/// A word id outside the model's vocabulary throws InputError.
class Inferencer {
 public:
  explicit Inferencer(const Model& model);

  std::size_t topics() const;

  /// theta: one share a topic, summing to 1. An empty document has the prior's mean.
  std::vector<double> shares(std::span<const WordId> document) const;

  /// Fills `rows`, which has documents.size() x topics() values, row by row.
  void shares(const Documents& documents, std::span<double> rows, int threads = 0) const;

  /// Calls `visit(document, shares)` for each document, in order and on this thread, while memory
  /// stays bounded. Zero threads means every usable core.
  using Visitor = std::function<void(std::size_t, std::span<const double>)>;
  void for_each(const Documents& documents, const Visitor& visit, int threads = 0) const;

  /// The likeliest topic of each token, given the document's shares.
  std::vector<TopicId> token_topics(std::span<const WordId> document,
                                    std::span<const double> shares) const;

 private:
  struct Tables;
  std::shared_ptr<const Tables> tables_;
};

}  // namespace polya
