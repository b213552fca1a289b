// Models and documents small enough to check by hand or by enumeration.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "polya/corpus.hpp"
#include "polya/generate.hpp"
#include "polya/model.hpp"

using Table = std::vector<std::vector<double>>;
using Tokens = std::vector<polya::WordId>;

/// A model over the words w0, w1, ... with one row of counts a word.
inline polya::Model model_of(const Table& counts, polya::Priors priors) {
  polya::Model model{.priors = std::move(priors)};
  std::vector<std::string> words;
  for (const auto& row : counts) {
    words.push_back("w" + std::to_string(words.size()));
    for (std::size_t k = 0; k < row.size(); ++k) {
      if (row[k] == 0) continue;
      model.counts.topics.push_back(static_cast<polya::TopicId>(k));
      model.counts.counts.push_back(row[k]);
    }
    model.counts.offsets.push_back(model.counts.topics.size());
  }
  model.vocabulary = polya::Vocabulary(words);
  return model;
}

/// Three topics over five words. Word 3 is a seed of a topic that it has no count in, word 1 of one
/// that it has, and word 4 never occurred.
inline polya::Model seeded_model() {
  return model_of({{9, 1, 0}, {4, 0, 2.5}, {0, 7, 3}, {1, 5, 0}, {0, 0, 0}},
                  {{0.3, 0.6, 0.9}, 0.25, {{1, 0, 3}, {3, 2, 2}}});
}

/// Its phi[word][topic], worked out by hand.
inline Table seeded_phi() {
  Table phi{{9.25, 1.25, 0.25},
            {7.25, 0.25, 2.75},
            {0.25, 7.25, 3.25},
            {1.25, 5.25, 2.25},
            {0.25, 0.25, 0.25}};
  for (auto& row : phi) row = {row[0] / 18.25, row[1] / 14.25, row[2] / 8.75};
  return phi;
}

struct Posterior {
  double probability = 0;      ///< Of the document.
  std::vector<double> shares;  ///< Their mean.
};

/// Sums over every assignment of topics to the tokens.
inline Posterior enumerate(const Table& phi, const std::vector<double>& alpha,
                           const Tokens& tokens) {
  Posterior result{.shares = std::vector<double>(alpha.size())};
  std::size_t assignments = 1;
  for (std::size_t n = 0; n < tokens.size(); ++n) assignments *= alpha.size();
  for (std::size_t assignment = 0; assignment < assignments; ++assignment) {
    std::vector<double> urn = alpha;
    double total = 0;
    for (const double weight : urn) total += weight;
    double probability = 1;
    for (std::size_t rest = assignment; const polya::WordId word : tokens) {
      const std::size_t k = rest % alpha.size();
      rest /= alpha.size();
      probability *= phi[word][k] * urn[k]++ / total++;
    }
    result.probability += probability;
    for (std::size_t k = 0; k < urn.size(); ++k) result.shares[k] += probability * urn[k] / total;
  }
  for (double& share : result.shares) share /= result.probability;
  return result;
}

inline polya::Documents documents_of(const std::vector<Tokens>& lists) {
  polya::Documents documents;
  for (const Tokens& tokens : lists) documents.push_back(tokens);
  return documents;
}

/// Document d has d * step tokens.
inline polya::Documents growing_documents(const polya::Model& model, int count, int step) {
  const polya::Generator generator(model);
  polya::Documents documents;
  for (int d = 0; d < count; ++d) {
    documents.push_back(generator.draw(documents.size(), d * step).tokens);
  }
  return documents;
}
