#include "sampler/origin.hpp"

#include <algorithm>
#include <iterator>
#include <memory>
#include <numeric>

#include "polya/error.hpp"
#include "polya/infer.hpp"
#include "polya/interrupt.hpp"
#include "polya/topics.hpp"
#include "support/workers.hpp"

namespace polya::sampler {
namespace {

void check_fit(const Origin& origin, const Corpus& corpus) {
  const Vocabulary& old_words = origin.model.vocabulary;
  bool fits =
      old_words.size() <= corpus.vocabulary.size() &&
      std::ranges::binary_search(corpus.documents.offsets, origin.assignments.size()) &&
      std::ranges::all_of(origin.assignments, [&](TopicId k) { return k < origin.model.topics(); });
  for (WordId word = 0; fits && word < old_words.size(); ++word) {
    fits = old_words[word] == corpus.vocabulary[word];
  }
  if (!fits)
    throw InputError("the corpus does not extend the earlier job's; use load_continuation");
}

/// Draws topics for the documents that the origin has not seen.
class Placer {
 public:
  Placer(const Model& model, Rng rng, int threads)
      : inferencer_(model), phi_(model), rng_(rng), workers_(threads) {}

  void place(const RowBatch& batch, std::size_t first_row, std::span<TopicId> topics) const {
    workers_.for_each(batch.end - first_row, [&](std::size_t i, int) {
      check_interrupt();
      const std::size_t row = first_row + i;
      draw(batch[row], rng_.stream(row), batch.part_of(topics, row));
    });
  }

 private:
  void draw(std::span<const WordId> words, Rng rng, std::span<TopicId> topics) const {
    const auto is_known = [&](WordId word) { return word < phi_.words(); };
    std::vector<WordId> known;
    std::ranges::copy_if(words, std::back_inserter(known), is_known);
    const std::vector<double> shares = inferencer_.shares(known);
    std::vector<double> sums(shares.size());
    for (std::size_t token = 0; token < words.size(); ++token) {
      std::ranges::fill(sums, 1);
      if (is_known(words[token])) phi_.probabilities(words[token], sums);
      std::ranges::transform(sums, shares, sums.begin(), std::multiplies());
      std::partial_sum(sums.begin(), sums.end(), sums.begin());
      const auto drawn =
          std::upper_bound(sums.begin(), sums.end() - 1, rng.uniform() * sums.back());
      topics[token] = static_cast<TopicId>(drawn - sums.begin());
    }
  }

  Inferencer inferencer_;
  TopicWords phi_;
  Rng rng_;
  Workers workers_;
};

}  // namespace

TopicSource continue_assignments(const Origin& origin, const Corpus& outline, Rng rng,
                                 int threads) {
  check_fit(origin, outline);
  const std::span old(origin.assignments);
  const auto placer = old.size() < outline.documents.offsets.back()
                          ? std::make_shared<const Placer>(origin.model, rng, threads)
                          : nullptr;
  return [old, placer](const RowBatch& batch, std::span<TopicId> topics) {
    std::size_t row = batch.first;
    for (; row < batch.end && batch.offsets[row + 1] <= old.size(); ++row) {
      std::ranges::copy(old.subspan(batch.offsets[row], batch[row].size()),
                        batch.part_of(topics, row).begin());
    }
    if (row < batch.end) placer->place(batch, row, topics);
  };
}

}  // namespace polya::sampler
