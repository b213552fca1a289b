// The steps of polya/job.hpp, for a corpus that stays in a file.
#pragma once

#include <filesystem>

#include "corpus/corpus_view.hpp"
#include "polya/job.hpp"

namespace polya {

/// As load_continuation, but the corpus goes to `file` and not into the result.
Continuation store_continuation(const std::filesystem::path& earlier, Input* more,
                                const std::filesystem::path& file, const LoadOptions& options);

RunRecord record_run(const CorpusView& corpus, JobSettings settings, const TrainOptions& options,
                     const Trained& trained);

}  // namespace polya
