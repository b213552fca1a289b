// Steering topics with words that the user knows belong to them.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "polya/corpus.hpp"
#include "polya/priors.hpp"

namespace polya {

struct SeedTopic {
  std::string name;
  std::vector<std::string> words;  ///< As a user would type them; phrases too.
};

/// Reads lines such as `weather: rain storm wind` or `climate: sea level, emissions`.
std::vector<SeedTopic> read_seed_words(const std::filesystem::path& file);

struct SeedPriors {
  std::vector<WordPrior> word_priors;
  std::vector<std::string> unknown;  ///< Seed words that the corpus does not have.
};

/// Gives each word a prior of `weight` times its frequency in training, shared among the topics
/// that it seeds. Throws InputError if the corpus has none of a topic's words.
SeedPriors seed_priors(const Corpus& corpus, std::span<const SeedTopic> topics, double weight);

}  // namespace polya
