#include "polya/find_documents.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "polya/error.hpp"
#include "polya/infer.hpp"
#include "polya/topic_names.hpp"
#include "report/mixture.hpp"
#include "report/selection.hpp"

namespace polya {
namespace {

std::size_t find_row(const DocumentTable& table, std::string_view id) {
  for (std::size_t row = 0; row < table.size(); ++row) {
    if (table.id(row) == id) return row;
  }
  throw InputError(fmt::format("no document has the id '{}'; the first one's is '{}'", id,
                               table.size() > 0 ? table.id(0) : ""));
}

/// The row after the last of the source that starts at `first`.
std::size_t end_of_source(const DocumentTable& table, std::size_t first) {
  std::size_t row = first + 1;
  while (row < table.size() && table.passage(row) > 1) ++row;
  return row;
}

/// For each of so many topics from `first` on.
std::vector<std::vector<FoundDocument>> best_of(const Model& model, const Corpus& corpus,
                                                std::size_t first, std::size_t topics,
                                                const FindOptions& options) {
  std::vector best(topics, Best(options.count));
  const auto offer = [&](std::size_t row, std::span<const double> shares) {
    if (corpus.documents[row].empty()) return;
    for (std::size_t k = 0; k < topics; ++k) best[k].offer(row, shares[first + k]);
  };
  Inferencer(model).for_each(corpus.documents, offer, options.threads);

  std::vector<std::vector<FoundDocument>> found(topics);
  for (std::size_t k = 0; k < topics; ++k) {
    for (const auto& [row, share] : best[k].ranked()) {
      found[k].push_back({row, share, corpus.documents[row].size()});
    }
  }
  return found;
}

}  // namespace

std::vector<FoundDocument> best_documents(const Model& model, const Corpus& corpus,
                                          std::size_t topic, const FindOptions& options) {
  check_topic(model, topic);
  return best_of(model, corpus, topic, 1, options).front();
}

std::vector<std::vector<FoundDocument>> best_documents_by_topic(const Model& model,
                                                                const Corpus& corpus,
                                                                const FindOptions& options) {
  return best_of(model, corpus, 0, model.topics(), options);
}

std::vector<FoundDocument> similar_documents(const Model& model, const Corpus& corpus,
                                             std::string_view id, const FindOptions& options) {
  const Inferencer inferencer(model);
  const std::size_t first = find_row(corpus.table, id);
  Mixture wanted;
  for (std::size_t row = first, end = end_of_source(corpus.table, first); row < end; ++row) {
    wanted.add(corpus.documents[row].size(), inferencer.shares(corpus.documents[row]));
  }
  if (wanted.tokens == 0) {
    throw InputError(fmt::format("document '{}' has no words that the model knows", id));
  }

  Best best(options.count);
  for_each_source(inferencer, corpus, options.threads, [&](std::size_t row, const Mixture& other) {
    if (row == first || other.tokens == 0) return;
    double similarity = 0;
    for (std::size_t k = 0; k < model.topics(); ++k) {
      similarity += std::sqrt(wanted.shares[k] * other.shares[k]);
    }
    best.offer(row, std::min(similarity, 1.0));
  });

  std::vector<FoundDocument> found;
  const std::vector<std::uint64_t>& offsets = corpus.documents.offsets;
  for (const auto& [row, similarity] : best.ranked()) {
    found.push_back({row, similarity, offsets[end_of_source(corpus.table, row)] - offsets[row]});
  }
  return found;
}

}  // namespace polya
