// The quality of each topic, and which topics deserve a second look.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "polya/coherence.hpp"
#include "polya/model.hpp"

namespace polya {

struct TopicDiagnostics {
  double tokens = 0;
  double share = 0;                    ///< Of all training tokens.
  double exclusivity = 0;              ///< The mean over its top words of phi_kw / sum_j phi_jw.
  double corpus_distance = 0;          ///< KL divergence from the corpus's word frequencies.
  std::optional<Coherence> coherence;  ///< Where there was text to measure it on.

  bool tiny = false;                        ///< Junk: it has too few tokens to mean anything.
  bool background = false;                  ///< Junk: it is much like the corpus as a whole.
  bool incoherent = false;                  ///< Junk: its top words do not occur together.
  std::optional<std::size_t> duplicate_of;  ///< A larger topic with nearly the same words.

  bool junk() const { return tiny || background || incoherent; }

  /// For people: "tiny", "background", "incoherent", "duplicate of 3".
  std::vector<std::string> flags() const;
};

struct Diagnostics {
  std::vector<TopicDiagnostics> topics;
  double exclusivity = 0;              ///< The mean over topics.
  std::optional<Coherence> coherence;  ///< Likewise.
  double diversity = 0;                ///< The part of all topics' top 25 words that is distinct.
};

/// `coherence` has one value a topic, from coherence.hpp, or none. `words` is how many top words
/// exclusivity looks at.
Diagnostics diagnose(const Model& model, std::span<const Coherence> coherence = {},
                     int words = CoherenceOptions{}.words);

}  // namespace polya
