// An unfinished job on disk, whatever the number of ranks. docs/files.md lists the fields.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "polya/train.hpp"
#include "sampler/chain.hpp"

namespace polya::sampler {

struct Progress {
  std::vector<Model> finished_chains;
  ChainStart chain;  ///< Its sources read on in the file, once, and check what they read.
};

void save_checkpoint(const std::filesystem::path& file, const JobSettings& job,
                     const CorpusView& corpus, std::span<const Model> finished_chains,
                     Chain& chain);

/// Throws InputError if the file is of another job, or is damaged.
Progress load_checkpoint(const std::filesystem::path& file, const JobSettings& job,
                         const CorpusView& corpus, const TrainOptions& options);

}  // namespace polya::sampler
