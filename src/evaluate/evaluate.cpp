#include "polya/evaluate.hpp"

#include <numeric>

#include "polya/encoder.hpp"

namespace polya {
namespace {

bool has_word_order(Input& input) {
  const Corpus* imported = input.imported();
  return imported != nullptr ? imported->has_word_order : input.kind != InputKind::kCounts;
}

}  // namespace

Evaluation evaluate(const Model& model, Input& input, const EvaluateOptions& options) {
  const int threads = options.perplexity.threads;
  std::optional<HeldOutScorer> scorer;
  if (options.with_perplexity) scorer.emplace(model, options.perplexity);
  CoherenceCounter counter(model, {options.words, threads});
  bool ordered = !options.whole_documents;
  std::uint64_t unknown = 0;
  Encoder(model.text, model.vocabulary, threads).stream(input, [&](const Batch& batch) {
    ordered = ordered && has_word_order(input);
    if (scorer) scorer->add(batch.documents);
    counter.add(batch.documents, ordered);
    unknown = std::accumulate(batch.unknown.begin(), batch.unknown.end(), unknown);
  });
  std::optional<HeldOutScore> score;
  if (scorer) score.emplace(scorer->total()).unknown_tokens = unknown;
  return {score, diagnose(model, counter.result(), options.words), ordered};
}

Evaluation evaluate(const Model& model, const Corpus& corpus, const EvaluateOptions& options) {
  CoherenceCounter counter(model, {options.words, options.perplexity.threads});
  const bool ordered = corpus.has_word_order && !options.whole_documents;
  counter.add(corpus.documents, ordered);
  Evaluation result{.diagnostics = diagnose(model, counter.result(), options.words),
                    .has_word_order = ordered};
  if (options.with_perplexity && !corpus.held_out.empty()) {
    result.score = held_out_score(model, corpus, options.perplexity);
  }
  return result;
}

}  // namespace polya
