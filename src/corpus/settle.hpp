// From what a user asked for to the settings that a model stores.
#pragma once

#include <string>
#include <vector>

#include "corpus/staging.hpp"
#include "polya/input.hpp"

namespace polya {

/// The settings that reading needs, which depend on no document.
TextSettings settings_before_reading(Input& input, const TextOptions& options);

/// Adds what the training rows decide: languages, stop words, the stemmer and phrases.
void settle(TextSettings& settings, InputKind kind, const TextOptions& options,
            const StagedRows& rows, const StringTable& terms, std::vector<std::string>& notes);

}  // namespace polya
