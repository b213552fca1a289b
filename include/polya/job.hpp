// What comes before and after train() when a run is stored.
#pragma once

#include <filesystem>

#include "polya/input.hpp"
#include "polya/load.hpp"
#include "polya/run.hpp"
#include "polya/train.hpp"

namespace polya {

struct Continuation {
  Loaded loaded;
  Origin origin;
};

/// What TrainOptions::from needs: the documents of a run, followed by those of `more` if it is
/// given. A model file has no documents, so it needs `more`.
Continuation load_continuation(const std::filesystem::path& earlier, Input* more,
                               const LoadOptions& options = {});

/// The settings, the held-out score if documents were held out, and the stability of each topic if
/// there were several chains.
RunRecord record_run(const Corpus& corpus, const TrainOptions& options, const Trained& trained);

}  // namespace polya
