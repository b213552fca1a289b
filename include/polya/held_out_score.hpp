// How well a model predicted some documents.
#pragma once

#include <cstdint>

namespace polya {

struct HeldOutScore {
  double log_likelihood = 0;  ///< Of the scored tokens, in nats.
  std::uint64_t documents = 0;
  std::uint64_t skipped_documents = 0;  ///< Of those, the ones too short to score.
  std::uint64_t scored_tokens = 0;
  std::uint64_t observed_tokens = 0;  ///< Known but not scored: they fitted a document's shares.
  std::uint64_t unknown_tokens = 0;   ///< Left out, as the model does not have the word.

  /// exp(-log_likelihood / scored_tokens). Lower is better.
  double perplexity() const;

  HeldOutScore& operator+=(const HeldOutScore& other);
  bool operator==(const HeldOutScore&) const = default;
};

}  // namespace polya
