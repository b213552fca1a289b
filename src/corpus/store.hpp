// Loading input into a corpus file.
#pragma once

#include <filesystem>

#include "polya/load.hpp"

namespace polya {

/// As import_corpus, for the corpus of a run, which may hold documents out.
LoadSummary store_corpus(Input& input, const std::filesystem::path& file,
                         const LoadOptions& options);

/// Likewise under a model's settings, as load_corpus takes them.
LoadSummary store_corpus(Input& input, const TextSettings& text, const Vocabulary& vocabulary,
                         const std::filesystem::path& file, const LoadOptions& options);

}  // namespace polya
