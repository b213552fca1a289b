#include "polya/perplexity.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>

#include "evaluate/left_to_right.hpp"
#include "model/document_batches.hpp"
#include "model/word_tally.hpp"
#include "polya/error.hpp"
#include "polya/infer.hpp"
#include "polya/topics.hpp"
#include "support/workers.hpp"

namespace polya {
namespace {

constexpr int kMaxParticles = 1'000'000;
constexpr std::size_t kBatchDocuments = 1 << 14;
constexpr std::size_t kCompletionTokens = 1 << 19;  // For each thread, between interrupts.
constexpr std::size_t kLeftToRightTokens = 1 << 15;

Rng stream_of(std::span<const WordId> document, std::uint64_t seed) {
  Rng rng(seed);
  for (const WordId word : document) rng = rng.stream(word);
  return rng;
}

// sum over the tokens of ln sum_k theta_k phi_kw
double log_likelihood(const TopicWords& phi, std::span<const double> shares,
                      std::span<const WordId> tokens) {
  const std::vector<double>& floors = phi.floors();
  const double floor = std::inner_product(shares.begin(), shares.end(), floors.begin(), 0.0);
  thread_local std::vector<TopicWords::Entry> entries;
  double sum = 0;
  for (const auto& [word, count] : tally(tokens, phi.words())) {
    phi.above_floor(word, entries);
    double probability = floor;
    for (const auto& [k, phi_kw] : entries) probability += shares[k] * (phi_kw - floors[k]);
    sum += count * std::log(probability);
  }
  return sum;
}

}  // namespace

std::string_view name_of(PerplexityMethod method) {
  return method == PerplexityMethod::kCompletion ? "completion" : "left-to-right";
}

PerplexityMethod parse_perplexity_method(std::string_view name) {
  for (const auto method : {PerplexityMethod::kCompletion, PerplexityMethod::kLeftToRight}) {
    if (name == name_of(method)) return method;
  }
  throw InputError(fmt::format("the method must be completion or left-to-right, not '{}'", name));
}

struct HeldOutScorer::State {
  State(const Model& model, const PerplexityOptions& chosen)
      : options(chosen), workers(chosen.threads), phi(model), alpha(model.priors.alpha) {
    if (options.method == PerplexityMethod::kCompletion) inferencer.emplace(model);
  }

  HeldOutScore complete(const Inferencer& infer, std::span<const WordId> document) const {
    if (document.size() < 2) {
      return {.documents = 1, .skipped_documents = 1, .observed_tokens = document.size()};
    }
    // Sorted first, so that counts and running text split alike.
    std::vector<WordId> tokens(document.begin(), document.end());
    sort_words(tokens, phi.words());
    stream_of(tokens, options.seed).shuffle(std::span(tokens));
    const auto observed = std::span(tokens).first(tokens.size() / 2);
    const auto scored = std::span(tokens).subspan(observed.size());
    return {.log_likelihood = log_likelihood(phi, infer.shares(observed), scored),
            .documents = 1,
            .scored_tokens = scored.size(),
            .observed_tokens = observed.size()};
  }

  HeldOutScore read_left_to_right(std::span<const WordId> document) const {
    if (document.empty()) return {.documents = 1, .skipped_documents = 1};
    const Rng rng = stream_of(document, options.seed);
    return {.log_likelihood = left_to_right(phi, alpha, document, options.particles, rng),
            .documents = 1,
            .scored_tokens = document.size()};
  }

  PerplexityOptions options;
  Workers workers;
  TopicWords phi;
  std::span<const double> alpha;
  std::optional<Inferencer> inferencer;  ///< For completion.
  HeldOutScore total;
};

HeldOutScorer::HeldOutScorer(const Model& model, const PerplexityOptions& options) {
  if (options.particles < 1 || options.particles > kMaxParticles) {
    throw InputError(
        fmt::format("particles must be from 1 to {}, not {}", kMaxParticles, options.particles));
  }
  state_ = std::make_unique<State>(model, options);
}

HeldOutScorer::~HeldOutScorer() = default;

void HeldOutScorer::add(const Documents& documents) {
  State& state = *state_;
  require_known(documents.tokens, state.phi.words());
  const std::size_t tokens = state.inferencer ? kCompletionTokens : kLeftToRightTokens;
  const auto score_batch = [&](std::size_t begin, std::size_t end) {
    std::vector<HeldOutScore> scores(end - begin);
    state.workers.for_each(scores.size(), [&](std::size_t i, int) {
      const auto document = documents[begin + i];
      scores[i] = state.inferencer ? state.complete(*state.inferencer, document)
                                   : state.read_left_to_right(document);
    });
    for (const HeldOutScore& score : scores) state.total += score;
  };
  const auto threads = static_cast<std::size_t>(state.workers.size());
  for_each_batch(documents, kBatchDocuments, tokens * threads, score_batch);
}

HeldOutScore HeldOutScorer::total() const {
  if (state_->total.scored_tokens == 0) {
    throw InputError(fmt::format(
        "nothing to score: none of the {} documents has {} that the model knows; give more text "
        "like the training text",
        state_->total.documents, state_->inferencer ? "two words" : "a word"));
  }
  return state_->total;
}

HeldOutScore held_out_score(const Model& model, const Documents& documents,
                            const PerplexityOptions& options) {
  HeldOutScorer scorer(model, options);
  scorer.add(documents);
  return scorer.total();
}

HeldOutScore held_out_score(const Model& model, const Corpus& corpus,
                            const PerplexityOptions& options) {
  Documents held_out;
  for (const std::size_t row : corpus.held_out) held_out.push_back(corpus.documents[row]);
  HeldOutScore score = held_out_score(model, held_out, options);
  score.unknown_tokens = corpus.held_out_unknown;
  return score;
}

}  // namespace polya
