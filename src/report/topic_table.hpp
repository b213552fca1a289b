// A model's topics, for reading in a terminal.
#pragma once

#include <cstddef>
#include <iosfwd>
#include <span>
#include <string>
#include <vector>

#include "polya/model.hpp"
#include "polya/topic_names.hpp"
#include "polya/topics.hpp"
#include "report/terminal.hpp"

namespace polya {

/// Each topic's share of the training tokens.
std::vector<double> topic_shares(const Model& model);

/// The words, separated by spaces, or by commas if one of them has a space.
std::string word_list(const Model& model, std::span<const RankedWord> words);

/// One row a topic: number, name if there are names, share of the tokens, stability if it is
/// given, and best words.
void print_topics(std::ostream& out, const Terminal& terminal, const Model& model,
                  const RankOptions& ranking = {}, std::span<const double> stability = {});

}  // namespace polya
