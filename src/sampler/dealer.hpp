// The way of the tokens from the corpus to the ranks that train on them, and of their topics back.
// It goes through rank 0, a batch at a time, so no other rank reads a file and none holds it all.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "corpus/corpus_view.hpp"
#include "sampler/tokens.hpp"
#include "support/workers.hpp"

namespace polya::sampler {

/// Fills in the topic of each token of a batch. It is called for every batch in order.
using TopicSource = std::function<void(const RowBatch&, std::span<TopicId>)>;
/// Takes the topics of the corpus's next tokens, in text order; 0 in held-out rows.
using TopicSink = std::function<void(std::span<const TopicId>)>;

/// How often each word occurs in training. Throws InputError if one is not in the vocabulary.
std::vector<std::uint64_t> count_words(const CorpusView& corpus, const Workers& workers);

class Dealer {
 public:
  /// Only rank 0 has the corpus. Sources, sinks and frequencies matter only there too.
  Dealer(const CorpusView* corpus, Ranks& ranks) : corpus_(corpus), ranks_(ranks) {}

  /// Gives the groups of the schedule to the ranks in turn. This comes first.
  Share share_out(std::span<const std::uint64_t> frequencies);

  /// Fills in the words, and the topics if there is a source of them.
  void hand_out(Tokens& tokens, const TopicSource& topics, const Workers& workers) const;

  void collect(const Tokens& tokens, const TopicSink& sink, const Workers& workers) const;

 private:
  std::vector<Share> make_shares();
  void answer_requests(const Tokens& tokens) const;

  const CorpusView* corpus_;
  Ranks& ranks_;
  std::vector<std::int32_t> owners_;  // On rank 0: of each row, or -1 if it is not trained on.
};

}  // namespace polya::sampler
