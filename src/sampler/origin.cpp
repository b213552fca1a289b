#include "sampler/origin.hpp"

#include <algorithm>
#include <iterator>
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

}  // namespace

std::vector<TopicId> continue_assignments(const Origin& origin, const Corpus& corpus, Rng rng,
                                          int threads) {
  check_fit(origin, corpus);
  const Documents& documents = corpus.documents;
  std::vector<TopicId> assignments = origin.assignments;
  if (assignments.size() == documents.tokens.size()) return assignments;
  assignments.resize(documents.tokens.size());

  const Inferencer inferencer(origin.model);
  const TopicWords phi(origin.model);
  Workers(threads).for_each(documents.size(), [&](std::size_t d, int) {
    if (documents.offsets[d] < origin.assignments.size()) return;
    check_interrupt();
    const auto is_known = [&](WordId word) { return word < phi.words(); };
    std::vector<WordId> known;
    std::ranges::copy_if(documents[d], std::back_inserter(known), is_known);
    const std::vector<double> shares = inferencer.shares(known);
    std::vector<double> sums(shares.size());
    Rng draws = rng.stream(d);
    for (std::uint64_t token = documents.offsets[d]; token < documents.offsets[d + 1]; ++token) {
      std::ranges::fill(sums, 1);
      if (is_known(documents.tokens[token])) phi.probabilities(documents.tokens[token], sums);
      std::ranges::transform(sums, shares, sums.begin(), std::multiplies());
      std::partial_sum(sums.begin(), sums.end(), sums.begin());
      const auto drawn =
          std::upper_bound(sums.begin(), sums.end() - 1, draws.uniform() * sums.back());
      assignments[token] = static_cast<TopicId>(drawn - sums.begin());
    }
  });
  return assignments;
}

}  // namespace polya::sampler
