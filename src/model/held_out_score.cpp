#include "polya/held_out_score.hpp"

#include <cmath>

namespace polya {

double HeldOutScore::perplexity() const {
  return std::exp(-log_likelihood / static_cast<double>(scored_tokens));
}

HeldOutScore& HeldOutScore::operator+=(const HeldOutScore& other) {
  log_likelihood += other.log_likelihood;
  documents += other.documents;
  skipped_documents += other.skipped_documents;
  scored_tokens += other.scored_tokens;
  observed_tokens += other.observed_tokens;
  unknown_tokens += other.unknown_tokens;
  return *this;
}

}  // namespace polya
