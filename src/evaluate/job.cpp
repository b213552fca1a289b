#include "polya/job.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "corpus/store.hpp"
#include "evaluate/stored_job.hpp"
#include "polya/error.hpp"
#include "polya/perplexity.hpp"
#include "polya/stability.hpp"

namespace polya {
namespace {

std::optional<HeldOutScore> score_held_out(const Model& model, const CorpusView& corpus,
                                           int threads) {
  const Corpus& outline = corpus.outline();
  const std::vector<std::uint64_t>& offsets = outline.documents.offsets;
  // Completion needs a token to see and another to score.
  const auto can_be_scored = [&](std::size_t row) { return offsets[row + 1] - offsets[row] > 1; };
  if (std::ranges::none_of(outline.held_out, can_be_scored)) return std::nullopt;
  HeldOutScorer scorer(model, {.threads = threads});
  corpus.for_each_batch([&](const RowBatch& batch) {
    Documents held_out;
    for (std::size_t row = batch.first; row < batch.end; ++row) {
      if (corpus.is_held_out(row)) held_out.push_back(batch[row]);
    }
    scorer.add(held_out);
  });
  HeldOutScore score = scorer.total();
  score.unknown_tokens = outline.held_out_unknown;
  return score;
}

}  // namespace

Continuation load_continuation(const std::filesystem::path& earlier, Input* more,
                               const LoadOptions& options) {
  Continuation next;
  const Model& model = next.origin.model = load_model(earlier);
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

Continuation store_continuation(const std::filesystem::path& earlier, Input* more,
                                const std::filesystem::path& file, const LoadOptions& options) {
  Continuation next;
  if (more != nullptr && !is_run(earlier)) {
    const Model& model = next.origin.model = load_model(earlier);
    next.loaded.summary = store_corpus(*more, model.text, model.vocabulary, file, options);
  } else {
    next = load_continuation(earlier, more, options);
    save_corpus(std::exchange(next.loaded.corpus, {}), file);
  }
  return next;
}

RunRecord record_run(const Corpus& corpus, const TrainOptions& options, const Trained& trained) {
  return record_run(CorpusView(corpus), job_settings(corpus, options), options, trained);
}

RunRecord record_run(const CorpusView& corpus, JobSettings settings, const TrainOptions& options,
                     const Trained& trained) {
  RunRecord record{.settings = std::move(settings),
                   .held_out = score_held_out(trained.model, corpus, options.threads),
                   .chains = options.chains};
  if (options.chains > 1) record.stability = topic_stability(trained.model, trained.other_chains);
  return record;
}

}  // namespace polya
