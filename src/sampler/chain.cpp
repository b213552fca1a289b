#include "sampler/chain.hpp"

#include <algorithm>
#include <thread>
#include <utility>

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

int useful_threads(int wanted, const Share& share) {
  std::uint64_t threads = std::min<std::uint64_t>(Workers(wanted).size(),  //
                                                  share.size() / kTokensPerThread);
  if (const std::size_t ranks = share.ranks.on_this_machine(); wanted == 0 && ranks > 1)
    threads = std::min<std::uint64_t>(threads, std::thread::hardware_concurrency() / ranks);
  return std::max(1, static_cast<int>(threads));
}

Plan make_plan(const Share& share, const ChainSettings& settings, std::size_t topics) {
  return {.sweeps = settings.sweeps,
          .fixed_priors = settings.fixed_priors,
          .warm_up = settings.warm_up,
          .topics = topics,
          .mean_length =
              static_cast<double>(share.all_tokens) / static_cast<double>(share.all_documents)};
}

/// What rank 0 is about to do.
enum class Order : std::uint8_t { kStart, kAdvance, kCollect, kFinish, kDismiss };

void announce(Ranks& ranks, Order order) {
  if (ranks.leads()) broadcast(ranks, order);
}

Order next_order(Ranks& ranks) {
  Order order{};
  broadcast(ranks, order);
  return order;
}

template <typename T>
T of_rank_0(Ranks& ranks, T value) {
  broadcast(ranks, value);
  return value;
}

ChainSettings announce_start(Ranks& ranks, const ChainSettings& settings) {
  announce(ranks, Order::kStart);
  return of_rank_0(ranks, settings);
}

ChainState state_of_rank_0(Ranks& ranks, ChainState state) {
  Priors& priors = state.priors;
  broadcast(ranks, state.sweep, priors.alpha, priors.beta, priors.word_priors, state.samples);
  return state;
}

}  // namespace

Chain::Chain(const CorpusView& corpus, std::span<const std::uint64_t> frequencies,
             const ChainSettings& settings, const ChainStart& start, Ranks& ranks)
    : Chain(&corpus, frequencies, settings, start, ranks) {}

Chain::Chain(const CorpusView* corpus, std::span<const std::uint64_t> frequencies,
             const ChainSettings& settings, const ChainStart& start, Ranks& ranks)
    : ranks_(ranks),
      settings_(announce_start(ranks, settings)),
      state_(state_of_rank_0(ranks, start.state)),
      dealer_(corpus, ranks),
      share_(dealer_.share_out(frequencies)),
      workers_(useful_threads(settings_.threads, share_)),
      plan_(make_plan(share_, settings_, state_.priors.alpha.size())),
      shape_(table_shape(plan_.topics, share_.frequencies.size(), share_.all_tokens)),
      schedule_(share_.offsets, schedule_shape(share_.all_tokens),
                {ranks.rank(), ranks.size(), share_.all_groups}),
      average_(share_.frequencies.size(), workers_, ranks) {
  require_memory(training_bytes(corpus, share_, plan_, shape_, workers_.size()), ranks);
  if (state_.samples > 0) average_.hand_out(start.sums);
  dealer_.hand_out(tokens_.emplace(std::move(share_)), start.topics, workers_);
  if (of_rank_0(ranks, start.topics == nullptr)) {
    start_from_clusters(*tokens_, plan_.topics, state_.priors.word_priors,
                        Rng(settings_.seed).stream(0), workers_);
  }
  make_sweeper();
}

void Chain::make_sweeper() {
  if (settings_.device == Device::kCuda) {
    sweeper_ = make_cuda_sweeper(*tokens_, state_.priors, workers_);
    return;
  }
  Counts counts(plan_.topics, *tokens_, state_.priors.word_priors, shape_, workers_);
  counts.count_all(*tokens_);
  sweeper_ = std::make_unique<CpuSweeper>(*tokens_, std::move(counts), schedule_, workers_,
                                          settings_.interruptible);
}

SweepReport Chain::advance() {
  announce(ranks_, Order::kAdvance);
  const int sweep = state_.sweep + 1;
  sweeper_->sweep(state_.priors, plan_.power(sweep), Rng(settings_.seed).stream(sweep));
  SweepReport report{.sweep = sweep, .sweeps = plan_.sweeps, .tokens = tokens_->all_tokens};
  if (plan_.measures(sweep)) {
    const Tallies tallies = sweeper_->tallies(state_.priors);
    plan_.refit(state_.priors, tallies, sweep);
    const double joint = sequence_log_probability(tallies.documents, state_.priors.alpha) +
                         sequence_log_probability(tallies.topics, state_.priors.beta);
    report.log_likelihood_per_token = joint / static_cast<double>(report.tokens);
    state_.curve.push_back({sweep, *report.log_likelihood_per_token});
  }
  if (plan_.repairs(sweep)) repair(sweep);
  if (plan_.averages(sweep)) {
    sweeper_->add_counts_to(average_);
    ++state_.samples;
  }
  state_.sweep = sweep;
  return report;
}

void Chain::repair(int sweep) {
  sweeper_->store_topics();
  sweeper_.reset();  // Its counts make room for the sample that repairs are priced on.
  anchor_seeded_topics(*tokens_, state_.priors);
  split_and_merge(*tokens_, state_.priors, Rng(settings_.seed).stream(0).stream(sweep), workers_);
  make_sweeper();
}

void Chain::collect(const BlockSink& sums, const TopicSink& topics) {
  announce(ranks_, Order::kCollect);
  if (state_.samples > 0) average_.collect(sums);
  sweeper_->store_topics();
  dealer_.collect(*tokens_, topics, workers_);
}

Model Chain::finish(const TopicSink& topics) && {
  announce(ranks_, Order::kFinish);
  // What is no longer needed goes first, so that this is not the peak of memory.
  sweeper_->store_topics();
  sweeper_.reset();
  tokens_->low = {};
  tokens_->high = {};
  if (of_rank_0(ranks_, topics != nullptr)) dealer_.collect(*tokens_, topics, workers_);
  TrainingSummary summary{.tokens = tokens_->all_tokens,
                          .iterations = plan_.sweeps,
                          .seed = settings_.seed,
                          .fixed_priors = plan_.fixed_priors,
                          .settled = has_settled(state_.curve),
                          .log_likelihood_per_token = state_.curve.back().log_likelihood_per_token,
                          .curve = state_.curve};
  tokens_.reset();
  return {.priors = std::move(state_.priors),
          .counts = average_.mean(state_.samples),
          .training = std::move(summary)};
}

void assist(Ranks& ranks) {
  while (next_order(ranks) == Order::kStart) {
    Chain chain(nullptr, {}, {}, {}, ranks);
    for (Order order = next_order(ranks); order != Order::kFinish; order = next_order(ranks)) {
      if (order == Order::kAdvance) {
        chain.advance();
      } else {
        chain.collect({}, {});
      }
    }
    std::move(chain).finish({});
  }
  ranks.flush();
}

void dismiss(Ranks& ranks) { announce(ranks, Order::kDismiss); }

}  // namespace polya::sampler
