// Drawing topics and documents from the LDA model, to test a method where the truth is known.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "polya/ids.hpp"
#include "polya/model.hpp"
#include "polya/random.hpp"

namespace polya {

struct PlantOptions {
  int topics = 10;
  int vocabulary = 2000;
  double alpha = 0.1;  ///< Per topic.
  double beta = 0.05;
  std::uint64_t seed = kDefaultSeed;
};

/// A model whose topics are drawn from Dir(beta), over made-up words that no stop list has. Its
/// counts are those of a billion tokens a topic, so its phi is the draw itself.
Model plant_model(const PlantOptions& options);

struct GeneratedDocument {
  std::vector<double> shares;   ///< theta, drawn from Dir(alpha).
  std::vector<TopicId> topics;  ///< Of each token.
  std::vector<WordId> tokens;
};

/// Draws documents from a planted or trained model, to which it keeps no reference.
class Generator {
 public:
  static constexpr int kDocuments = 1000;  ///< What the front ends draw unless told otherwise,
  static constexpr int kLength = 100;      ///< and the tokens in each.
  static constexpr int kMaxLength = 100'000'000;

  explicit Generator(const Model& model, std::uint64_t seed = kDefaultSeed);

  /// The same seed and number always give the same document.
  GeneratedDocument draw(std::uint64_t number, int length = kLength) const;

 private:
  /// The words above a topic's floor, and the running sum of their excess over it.
  struct Topic {
    std::vector<WordId> words;
    std::vector<double> running;
  };
  WordId draw_word(const Topic& topic, Rng& rng) const;

  Rng rng_;
  std::vector<double> alpha_;
  std::size_t vocabulary_;
  std::vector<Topic> topics_;
};

}  // namespace polya
