#include "polya/select.hpp"

#include <algorithm>
#include <numeric>
#include <set>

#include "polya/diagnostics.hpp"
#include "polya/error.hpp"
#include "polya/perplexity.hpp"
#include "polya/stability.hpp"

namespace polya {
namespace {

// Perplexities this close count as equal, and the smaller model is preferred.
constexpr double kSamePerplexity = 1.005;

TrainOptions options_for(const SelectOptions& options, int topics) {
  TrainOptions result = options.train;
  result.topics = topics;
  if (options.alpha_sum) result.alpha = *options.alpha_sum / topics;
  return result;
}

Candidate try_topics(const Corpus& corpus, const SelectOptions& options, int topics,
                     const SelectObserver& observer) {
  Trained trained = train(corpus, options_for(options, topics), [&](const SweepReport& report) {
    if (observer.swept) observer.swept(topics, report);
  });
  std::vector<Model> models = std::move(trained.other_chains);
  models.insert(models.begin(), std::move(trained.model));

  const int threads = options.train.threads;
  const auto chains = static_cast<double>(models.size());
  Candidate result{.topics = topics};
  std::vector<Coherence> coherences;
  for (const Model& model : models) {
    result.perplexity += held_out_score(model, corpus, {.threads = threads}).perplexity() / chains;
    result.exclusivity += diagnose(model).exclusivity / chains;
    coherences.push_back(mean(coherence(model, corpus, {.threads = threads})));
  }
  result.coherence = mean(coherences);
  if (models.size() > 1) {
    const auto stability = topic_stability(models.front(), std::span(models).subspan(1));
    result.stability = std::accumulate(stability.begin(), stability.end(), 0.0) / topics;
  }
  return result;
}

}  // namespace

void validate(const SelectOptions& options) {
  if (options.topics.empty()) throw InputError("give some numbers of topics, such as 10,20,50");
  for (const int topics : options.topics) validate(options_for(options, topics));
}

Recommendation recommend(std::span<const Candidate> candidates) {
  if (candidates.empty()) throw InputError("there is no number of topics to recommend");
  const double best = std::ranges::min(candidates, {}, &Candidate::perplexity).perplexity;
  const auto enough = std::ranges::find_if(
      candidates, [&](const Candidate& row) { return !(row.perplexity > best * kSamePerplexity); });
  const auto clearest = std::ranges::max_element(
      candidates.begin(), enough + 1, {}, [](const Candidate& row) { return row.coherence.npmi; });
  return {clearest->topics, enough->topics, enough + 1 == candidates.end()};
}

Selection select_topics(const Corpus& corpus, const SelectOptions& options,
                        const SelectObserver& observer) {
  validate(options);
  const auto can_be_scored = [&](std::size_t row) { return corpus.documents[row].size() >= 2; };
  if (std::ranges::none_of(corpus.held_out, can_be_scored)) {
    throw InputError("no held-out document has two known words to score; raise --holdout");
  }
  Selection result;
  for (const int topics : std::set(options.topics.begin(), options.topics.end())) {
    result.candidates.push_back(try_topics(corpus, options, topics, observer));
    if (observer.candidate_finished) observer.candidate_finished(result.candidates.back());
  }
  result.recommendation = recommend(result.candidates);
  return result;
}

}  // namespace polya
