// An unfinished job on disk. docs/files.md lists the fields.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "polya/train.hpp"
#include "sampler/chain.hpp"

namespace polya::sampler {

struct Progress {
  std::vector<Model> finished_chains;
  ChainState state;
  std::vector<TopicId> assignments;  ///< In text order; empty before a chain has started.
};

void save_checkpoint(const std::filesystem::path& file, const JobSettings& job,
                     const Corpus& corpus, std::span<const Model> finished_chains, Chain& chain);

/// Throws InputError if the file is of another job, or is damaged.
Progress load_checkpoint(const std::filesystem::path& file, const JobSettings& job,
                         const Corpus& corpus, const TrainOptions& options);

}  // namespace polya::sampler
