#include "polya/job.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "polya/error.hpp"
#include "polya/perplexity.hpp"
#include "polya/stability.hpp"

namespace polya {

Continuation load_continuation(const std::filesystem::path& earlier, Input* more,
                               const LoadOptions& options) {
  Continuation next{.origin = {.model = load_model(earlier)}};
  const Model& model = next.origin.model;
  if (!is_run(earlier)) {
    if (more == nullptr) {
      throw InputError(fmt::format("{} is a model without its documents; name some INPUT too",
                                   earlier.string()));
    }
    next.loaded = load_corpus(*more, model.text, model.vocabulary, options);
    return next;
  }
  const Run run(earlier);
  Corpus corpus = run.read_corpus();
  next.origin.assignments = run.read_assignments(corpus);
  if (more != nullptr) {
    more->first_number = corpus.table.sources() + 1;
    next.loaded = load_corpus(*more, model.text, model.vocabulary, options);
    append(corpus, next.loaded.corpus);
  } else if (options.holdout > 0) {
    throw InputError("the earlier job has seen these documents, so none can be held out now");
  }
  next.loaded.corpus = std::move(corpus);
  return next;
}

RunRecord record_run(const Corpus& corpus, const TrainOptions& options, const Trained& trained) {
  RunRecord record{.settings = job_settings(corpus, options), .chains = options.chains};
  // Completion needs a token to see and another to score.
  if (std::ranges::any_of(corpus.held_out,
                          [&](std::size_t d) { return corpus.documents[d].size() > 1; })) {
    record.held_out = held_out_score(trained.model, corpus, {.threads = options.threads});
  }
  if (options.chains > 1) record.stability = topic_stability(trained.model, trained.other_chains);
  return record;
}

}  // namespace polya
