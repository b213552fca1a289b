// The training loop: chains one after another, with checkpoints between sweeps.
#include "polya/train.hpp"

#include <algorithm>
#include <chrono>
#include <utility>

#include "polya/error.hpp"
#include "polya/interrupt.hpp"
#include "sampler/chain.hpp"
#include "sampler/checkpoint.hpp"
#include "sampler/origin.hpp"

namespace polya {
namespace {

using sampler::Chain;
using sampler::Progress;

class Job {
 public:
  Job(const Corpus& corpus, const TrainOptions& options) : corpus_(corpus), options_(options) {
    if (!saves()) return;
    settings_ = job_settings(corpus, options);
    if (options.checkpoints.resume && std::filesystem::exists(options.checkpoints.file)) {
      progress_ = sampler::load_checkpoint(options.checkpoints.file, settings_, corpus, options);
    }
  }

  // The first chain runs last, so that only its assignments are ever kept.
  Trained run(const SweepObserver& observer) {
    auto& others = progress_.finished_chains;
    while (std::cmp_less(others.size() + 1, options_.chains)) {
      others.push_back(run_chain(options_.seed + others.size() + 1, observer).model);
    }
    Trained trained = run_chain(options_.seed, observer);
    trained.model.topic_names = topic_names();
    trained.other_chains = std::move(others);
    return trained;
  }

 private:
  using Clock = std::chrono::steady_clock;

  bool saves() const { return !options_.checkpoints.file.empty(); }

  std::vector<std::string> topic_names() const {
    if (options_.from != nullptr) return options_.from->model.topic_names;
    std::vector<std::string> names(options_.seed_topics.empty() ? 0 : options_.topics);
    std::ranges::transform(options_.seed_topics, names.begin(), &SeedTopic::name);
    return names;
  }

  void begin_chain(std::uint64_t seed) {
    if (const Origin* from = options_.from) {
      progress_.state = {.priors = from->model.priors};
      progress_.assignments =
          sampler::continue_assignments(*from, corpus_, Rng(seed).stream(0), options_.threads);
      return;
    }
    progress_.state = {
        .priors = {std::vector(options_.topics, options_.alpha), options_.beta,
                   seed_priors(corpus_, options_.seed_topics, options_.seed_weight).word_priors}};
  }

  Trained run_chain(std::uint64_t seed, const SweepObserver& observer) {
    if (progress_.assignments.empty()) begin_chain(seed);
    TrainOptions seeded = options_;
    seeded.seed = seed;
    Chain chain(corpus_, seeded, std::move(progress_.state),
                std::exchange(progress_.assignments, {}), !saves());
    while (!chain.finished()) {
      try {
        check_interrupt();
      } catch (const Interrupted&) {
        if (saves()) save(chain);
        throw;
      }
      if (saves() && Clock::now() - last_save_ >= wait_) save(chain);
      SweepReport report = chain.advance();
      report.chain = static_cast<int>(progress_.finished_chains.size());
      if (observer) observer(report);
    }
    return std::move(chain).finish();
  }

  void save(Chain& chain) {
    const auto begun = Clock::now();
    sampler::save_checkpoint(options_.checkpoints.file, settings_, corpus_,
                             progress_.finished_chains, chain);
    last_save_ = Clock::now();
    // Zero seconds asks for a checkpoint at every sweep, whatever it costs.
    if (wait_.count() > 0) wait_ = std::max<decltype(wait_)>(wait_, 100 * (last_save_ - begun));
  }

  const Corpus& corpus_;
  const TrainOptions& options_;
  JobSettings settings_;
  Progress progress_;
  Clock::time_point last_save_ = Clock::now();
  std::chrono::duration<double> wait_{options_.checkpoints.seconds};
};

}  // namespace

Trained train(const Corpus& corpus, const TrainOptions& options, const SweepObserver& observer) {
  validate(options);
  return Job(corpus, options).run(observer);
}

}  // namespace polya
