// Judging a model in one call: perplexity, coherence and diagnostics.
#pragma once

#include <optional>

#include "polya/coherence.hpp"
#include "polya/corpus.hpp"
#include "polya/diagnostics.hpp"
#include "polya/input.hpp"
#include "polya/model.hpp"
#include "polya/perplexity.hpp"

namespace polya {

struct EvaluateOptions {
  PerplexityOptions perplexity;          ///< Its threads serve all the work.
  int words = CoherenceOptions{}.words;  ///< The top words for coherence and exclusivity.
  bool whole_documents = false;          ///< Count coherence as if the text had no word order.
  bool with_perplexity = true;           ///< Without it, no shares are inferred.
};

struct Evaluation {
  std::optional<HeldOutScore> score;  ///< If there were documents that training did not see.
  Diagnostics diagnostics;
  bool has_word_order = true;  ///< If not, coherence was counted by whole documents.
};

/// Streams new documents, treated as the training text was, and measures everything on them.
Evaluation evaluate(const Model& model, Input& input, const EvaluateOptions& options = {});

/// Measures coherence on the model's own corpus, and perplexity on the part that was held out.
Evaluation evaluate(const Model& model, const Corpus& corpus, const EvaluateOptions& options = {});

}  // namespace polya
