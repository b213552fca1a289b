// Coherence: how often the top words of a topic occur together in some text.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "polya/corpus.hpp"
#include "polya/ids.hpp"
#include "polya/model.hpp"

namespace polya {

/// Higher is better for each. docs/evaluation.md has the definitions, which are gensim's.
struct Coherence {
  double umass = 0;  ///< By whole documents.
  double npmi = 0;   ///< By windows of 10 tokens; from -1 to 1.
  double cv = 0;     ///< By windows of 110 tokens.
};

struct CoherenceOptions {
  int words = 10;          ///< The top words taken from each topic.
  int threads = 0;         ///< 0 means every usable core. The result does not depend on it.
  bool npmi_only = false;  ///< Quicker; the other measures are left at 0.
};

/// Counts co-occurrences batch by batch, in the word ids of the model.
class CoherenceCounter {
 public:
  explicit CoherenceCounter(const Model& model, const CoherenceOptions& options = {});
  ~CoherenceCounter();

  /// Without word order, every window is a whole document.
  void add(const Documents& documents, bool has_word_order = true);

  /// One value a topic, always finite.
  std::vector<Coherence> result() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The coherence of each topic in a corpus that has the model's vocabulary.
std::vector<Coherence> coherence(const Model& model, const Corpus& corpus,
                                 const CoherenceOptions& options = {});

/// The plain mean over topics.
Coherence mean(std::span<const Coherence> topics);

}  // namespace polya
