// What there is to say of a model and its run, in words.
#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "polya/model.hpp"
#include "polya/run.hpp"

namespace polya {

/// Labels and values.
using Facts = std::vector<std::pair<std::string, std::string>>;

/// Sizes, priors, how training went, any held-out score, and how text was prepared.
Facts describe_model(const Model& model, const RunRecord& record);

/// The words, quoted so that a POSIX shell reads them back.
std::string shell_command(std::span<const std::string> words);

}  // namespace polya
