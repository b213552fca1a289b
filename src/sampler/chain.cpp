#include "sampler/chain.hpp"

#include <algorithm>
#include <utility>

#include "polya/error.hpp"
#include "sampler/anchor.hpp"
#include "sampler/cpu_sweeper.hpp"
#include "sampler/cuda_sweeper.hpp"
#include "sampler/memory.hpp"
#include "sampler/split_merge.hpp"
#include "sampler/start.hpp"

namespace polya::sampler {
namespace {

// With fewer tokens than this for each, threads would spend a slice waiting for one another.
constexpr std::uint64_t kTokensPerThread = 24'000;

int useful_threads(int wanted, std::uint64_t tokens) {
  return static_cast<int>(
      std::clamp<std::uint64_t>(tokens / kTokensPerThread, 1, Workers(wanted).size()));
}

Plan make_plan(const Tokens& tokens, int sweeps, const TrainOptions& options) {
  if (tokens.size() == 0) throw InputError("there is no word to train on: every document is empty");
  std::size_t with_tokens = 0;
  for (std::size_t d = 0; d < tokens.documents(); ++d)
    with_tokens += tokens.topics_of(d).empty() ? 0 : 1;
  return {.sweeps = sweeps,
          .fixed_priors = options.fixed_priors,
          .warm_up = options.from == nullptr,
          .topics = static_cast<std::size_t>(options.topics),
          .mean_length = static_cast<double>(tokens.size()) / static_cast<double>(with_tokens)};
}

}  // namespace

DocumentWords training_words(const Corpus& corpus) {
  return [&corpus](std::size_t d) {
    return std::ranges::binary_search(corpus.held_out, d) ? std::span<const WordId>()
                                                          : corpus.documents[d];
  };
}

int planned_sweeps(const Corpus& corpus, const TrainOptions& options) {
  return options.iterations > 0 ? options.iterations
                                : default_sweeps(corpus.documents.tokens.size());
}

Chain::Chain(const Corpus& corpus, const TrainOptions& options, ChainState state,
             std::vector<TopicId> assignments, bool interruptible)
    : corpus_(corpus),
      options_(options),
      workers_(useful_threads(options.threads, corpus.documents.tokens.size())),
      tokens_(corpus.documents.size(), training_words(corpus), corpus.vocabulary.size(), workers_),
      plan_(make_plan(tokens_, planned_sweeps(corpus, options), options)),
      shape_(table_shape(plan_.topics, corpus.vocabulary.size(), tokens_.size())),
      schedule_(tokens_.offsets, schedule_shape(tokens_.size())),
      interruptible_(interruptible),
      state_(std::move(state)) {
  require_memory(training_bytes(tokens_, plan_, shape_, schedule_));
  if (assignments.empty()) {
    Counts counts = empty_counts();
    start_from_clusters(tokens_, counts, state_.priors.word_priors, Rng(options.seed).stream(0),
                        workers_);
    make_sweeper(std::move(counts));
  } else {
    load(std::exchange(assignments, {}));
    make_sweeper();
  }
}

Counts Chain::empty_counts() const {
  return {plan_.topics, tokens_, state_.priors.word_priors, shape_, workers_};
}

void Chain::make_sweeper(std::optional<Counts> counts) {
  sweeper_.reset();
  if (options_.device == Device::kCuda) {
    sweeper_ = make_cuda_sweeper(tokens_, state_.priors, workers_);
    return;
  }
  if (!counts) counts.emplace(empty_counts()).count_all(tokens_);
  sweeper_ = std::make_unique<CpuSweeper>(tokens_, std::move(*counts), schedule_, workers_,
                                          interruptible_);
}

SweepReport Chain::advance() {
  const int sweep = state_.sweep + 1;
  sweeper_->sweep(state_.priors, plan_.power(sweep), Rng(options_.seed).stream(sweep));
  SweepReport report{.sweep = sweep, .sweeps = plan_.sweeps, .tokens = tokens_.size()};
  if (plan_.measures(sweep)) {
    const Tallies tallies = sweeper_->tallies(state_.priors);
    plan_.refit(state_.priors, tallies, sweep);
    const double joint = sequence_log_probability(tallies.documents, state_.priors.alpha) +
                         sequence_log_probability(tallies.topics, state_.priors.beta);
    report.log_likelihood_per_token = joint / static_cast<double>(tokens_.size());
    state_.curve.push_back({sweep, *report.log_likelihood_per_token});
  }
  if (plan_.repairs(sweep)) repair(sweep);
  if (plan_.averages(sweep)) state_.average.add(sweeper_->word_counts(), workers_);
  state_.sweep = sweep;
  return report;
}

void Chain::repair(int sweep) {
  sweeper_->store_topics();
  const bool renumbered = anchor_seeded_topics(tokens_, state_.priors);
  const Rng rng = Rng(options_.seed).stream(0).stream(sweep);
  if (split_and_merge(tokens_, state_.priors, rng, workers_) || renumbered) make_sweeper();
}

void Chain::load(std::span<const TopicId> assignments) {
  const auto place = [&](std::size_t d, std::span<const std::uint32_t> places) {
    const TopicId* in_text = assignments.data() + corpus_.documents.offsets[d];
    for (const std::uint32_t at : places) tokens_.topics[tokens_.offsets[d] + at] = *in_text++;
  };
  for_each_arrangement(tokens_.documents(), training_words(corpus_), corpus_.vocabulary.size(),
                       workers_, place);
}

std::vector<TopicId> Chain::in_text_order() const {
  std::vector<TopicId> assignments(corpus_.documents.tokens.size());
  const auto fetch = [&](std::size_t d, std::span<const std::uint32_t> places) {
    TopicId* in_text = assignments.data() + corpus_.documents.offsets[d];
    for (const std::uint32_t at : places) *in_text++ = tokens_.topics[tokens_.offsets[d] + at];
  };
  for_each_arrangement(tokens_.documents(), training_words(corpus_), corpus_.vocabulary.size(),
                       workers_, fetch);
  return assignments;
}

std::vector<TopicId> Chain::assignments() {
  sweeper_->store_topics();
  return in_text_order();
}

Trained Chain::finish() && {
  // What is no longer needed goes first, so that this is not the peak of memory.
  sweeper_->store_topics();
  sweeper_.reset();
  tokens_.low = {};
  tokens_.high = {};
  TrainingSummary summary{.documents = corpus_.documents.size() - corpus_.held_out.size(),
                          .tokens = tokens_.size(),
                          .iterations = plan_.sweeps,
                          .seed = options_.seed,
                          .fixed_priors = plan_.fixed_priors,
                          .settled = has_settled(state_.curve),
                          .log_likelihood_per_token = state_.curve.back().log_likelihood_per_token,
                          .curve = state_.curve};
  return {.model = {.vocabulary = corpus_.vocabulary,
                    .text = corpus_.text,
                    .priors = std::move(state_.priors),
                    .counts = std::move(state_.average).mean(),
                    .training = std::move(summary)},
          .assignments = in_text_order()};
}

}  // namespace polya::sampler
