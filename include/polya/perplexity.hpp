// Held-out likelihood: how well a model predicts documents that it has not seen.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "polya/corpus.hpp"
#include "polya/held_out_score.hpp"
#include "polya/model.hpp"
#include "polya/random.hpp"

namespace polya {

enum class PerplexityMethod : std::uint8_t {
  kCompletion,   ///< Half of each shuffled document fits its shares, and the other half is scored.
  kLeftToRight,  ///< Every token is scored given those before it (Wallach et al. 2009).
};

/// From "completion" or "left-to-right"; anything else throws InputError.
PerplexityMethod parse_perplexity_method(std::string_view name);
std::string_view name_of(PerplexityMethod method);

struct PerplexityOptions {
  PerplexityMethod method = PerplexityMethod::kCompletion;
  int particles = 10;  ///< For left-to-right.
  std::uint64_t seed = kDefaultSeed;
  int threads = 0;  ///< 0 means every usable core. The score does not depend on it.
};

/// Scores documents batch by batch, in the word ids of a model that must outlive it. A document's
/// score depends on its tokens and the seed, not on its place. The caller counts unknown tokens.
class HeldOutScorer {
 public:
  explicit HeldOutScorer(const Model& model, const PerplexityOptions& options = {});
  ~HeldOutScorer();

  void add(const Documents& documents);

  /// Of every document added so far. Throws InputError if no token could be scored.
  HeldOutScore total() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The score of one batch.
HeldOutScore held_out_score(const Model& model, const Documents& documents,
                            const PerplexityOptions& options = {});

/// The score of the documents that the corpus holds out, under a model trained on the rest.
HeldOutScore held_out_score(const Model& model, const Corpus& corpus,
                            const PerplexityOptions& options = {});

}  // namespace polya
