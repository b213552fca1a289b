#include "sampler/checkpoint.hpp"

#include <algorithm>
#include <utility>

#include "model/model_file.hpp"
#include "support/archive.hpp"

namespace polya::sampler {
namespace {

constexpr ArchiveFormat kCheckpointFormat{"checkpoint", 1};

}  // namespace

void save_checkpoint(const std::filesystem::path& file, const JobSettings& job,
                     const Corpus& corpus, std::span<const Model> finished_chains, Chain& chain) {
  ArchiveWriter out(file, kCheckpointFormat);
  out.number<std::uint64_t>(job.size());
  for (const auto& [name, value] : job) {
    out.string(name);
    out.string(value);
  }
  out.number<std::uint64_t>(finished_chains.size());
  for (const Model& model : finished_chains) write_model(out, model);

  // The chain under way is stored as a model whose counts are the sums so far.
  const ChainState& state = chain.state();
  Model so_far{.vocabulary = corpus.vocabulary,
               .priors = state.priors,
               .counts = state.average.sums,
               .training = {.iterations = state.sweep, .curve = state.curve}};
  so_far.counts.offsets.resize(corpus.vocabulary.size() + 1);
  write_model(out, so_far);
  out.number<std::uint64_t>(state.average.samples);
  out.array<std::uint16_t>(chain.assignments());
  out.commit();
}

Progress load_checkpoint(const std::filesystem::path& file, const JobSettings& job,
                         const Corpus& corpus, const TrainOptions& options) {
  ArchiveReader in(file, kCheckpointFormat);
  JobSettings earlier(in.count(2 * sizeof(std::uint64_t)));
  for (auto& setting : earlier) setting = {in.string(), in.string()};
  require_same_job(earlier, job);

  const auto read_chain = [&] {
    Model model = read_model(in);
    in.require(std::cmp_equal(model.topics(), options.topics) &&
                   model.vocabulary.size() == corpus.vocabulary.size(),
               "a chain does not fit the job");
    return model;
  };
  Progress progress;
  const std::size_t finished = in.count(sizeof(std::uint64_t));
  in.require(std::cmp_less(finished, options.chains), "it has too many chains");
  while (progress.finished_chains.size() < finished)
    progress.finished_chains.push_back(read_chain());

  Model so_far = read_chain();
  in.require(so_far.training.iterations < planned_sweeps(corpus, options),
             "it has too many sweeps");
  progress.state = {.sweep = so_far.training.iterations,
                    .priors = std::move(so_far.priors),
                    .average = {std::move(so_far.counts), in.number<std::uint64_t>()},
                    .curve = std::move(so_far.training.curve)};
  in.require(std::cmp_less_equal(progress.state.average.samples, progress.state.sweep),
             "it has too many samples");
  progress.assignments = in.array<std::uint16_t>();
  in.require(
      progress.assignments.size() == corpus.documents.tokens.size() &&
          std::ranges::all_of(progress.assignments, [&](TopicId k) { return k < options.topics; }),
      "the assignments do not fit the corpus");
  in.finish();
  return progress;
}

}  // namespace polya::sampler
