// The training loop: chains one after another, with checkpoints between sweeps.
#include "polya/train.hpp"

#include <algorithm>
#include <utility>

#include "polya/error.hpp"
#include "polya/interrupt.hpp"
#include "sampler/checkpoint.hpp"
#include "sampler/origin.hpp"
#include "sampler/training.hpp"

namespace polya {
namespace sampler {

int planned_sweeps(const CorpusView& corpus, const TrainOptions& options) {
  return options.iterations > 0 ? options.iterations : default_sweeps(corpus.tokens());
}

Training::Training(const CorpusView& corpus, const TrainOptions& options, Ranks& ranks)
    : corpus_(corpus), options_(options), ranks_(ranks) {
  validate(options);
  if (options.device == Device::kCuda && ranks.size() > 1)
    throw InputError("a GPU trains alone; use one rank, or leave out --device");
  frequencies_ = count_words(corpus, Workers(options.threads));
  seeds_ = seed_priors(corpus.outline(), frequencies_, options.seed_topics, options.seed_weight);
}

const JobSettings& Training::settings() {
  if (settings_.empty()) settings_ = job_settings(corpus_, options_);
  return settings_;
}

// The first chain runs last, so that only its assignments are ever kept.
Trained Training::run(const SweepObserver& observer, const TopicSink& topics) {
  const Checkpoints& checkpoints = options_.checkpoints;
  if (saves() && checkpoints.resume && std::filesystem::exists(checkpoints.file)) {
    Progress progress = load_checkpoint(checkpoints.file, settings(), corpus_, options_);
    finished_chains_ = std::move(progress.finished_chains);
    resumed_ = std::move(progress.chain);
  }
  while (std::cmp_less(finished_chains_.size() + 1, options_.chains)) {
    const std::uint64_t seed = options_.seed + finished_chains_.size() + 1;
    finished_chains_.push_back(run_chain(seed, observer, {}));
  }
  Model model = run_chain(options_.seed, observer, topics);
  model.topic_names = topic_names();
  return {.model = std::move(model), .other_chains = std::move(finished_chains_)};
}

std::vector<std::string> Training::topic_names() const {
  if (options_.from != nullptr) return options_.from->model.topic_names;
  std::vector<std::string> names(options_.seed_topics.empty() ? 0 : options_.topics);
  std::ranges::transform(options_.seed_topics, names.begin(), &SeedTopic::name);
  return names;
}

ChainStart Training::fresh_start(std::uint64_t seed) const {
  ChainStart start;
  Priors& priors = start.state.priors;
  if (const Origin* from = options_.from) {
    priors = from->model.priors;
    start.topics =
        continue_assignments(*from, corpus_.outline(), Rng(seed).stream(0), options_.threads);
  } else {
    priors = {std::vector(options_.topics, options_.alpha), options_.beta, seeds_.word_priors};
  }
  return start;
}

Model Training::run_chain(std::uint64_t seed, const SweepObserver& observer,
                          const TopicSink& topics) {
  const ChainSettings settings{.sweeps = planned_sweeps(corpus_, options_),
                               .fixed_priors = options_.fixed_priors,
                               .warm_up = options_.from == nullptr,
                               .seed = seed,
                               .threads = options_.threads,
                               .device = options_.device,
                               .interruptible = !saves()};
  Chain chain(corpus_, frequencies_, settings, resumed_ ? *resumed_ : fresh_start(seed), ranks_);
  resumed_.reset();
  while (!chain.finished()) {
    try {
      check_interrupt();
    } catch (const Interrupted&) {
      if (saves()) save(chain);
      throw;
    }
    if (saves() && Clock::now() - last_save_ >= wait_) save(chain);
    SweepReport report = chain.advance();
    report.chain = static_cast<int>(finished_chains_.size());
    if (observer) observer(report);
  }
  Model model = std::move(chain).finish(topics);
  const Corpus& outline = corpus_.outline();
  model.vocabulary = outline.vocabulary;
  model.text = outline.text;
  model.training.documents = outline.documents.size() - outline.held_out.size();
  return model;
}

void Training::save(Chain& chain) {
  const JobSettings& job = settings();
  const auto begun = Clock::now();
  save_checkpoint(options_.checkpoints.file, job, corpus_, finished_chains_, chain);
  last_save_ = Clock::now();
  // Zero seconds asks for a checkpoint at every sweep, whatever it costs.
  if (wait_.count() > 0) wait_ = std::max<decltype(wait_)>(wait_, 100 * (last_save_ - begun));
}

}  // namespace sampler

Trained train(const Corpus& corpus, const TrainOptions& options, const SweepObserver& observer) {
  const CorpusView view(corpus);
  std::vector<TopicId> assignments;
  Trained trained = sampler::Training(view, options).run(observer, [&](auto topics) {
    assignments.reserve(view.tokens());
    assignments.insert(assignments.end(), topics.begin(), topics.end());
  });
  trained.assignments = std::move(assignments);
  return trained;
}

}  // namespace polya
