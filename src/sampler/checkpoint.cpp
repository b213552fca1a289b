#include "sampler/checkpoint.hpp"

#include <algorithm>
#include <functional>
#include <memory>
#include <utility>

#include "model/model_file.hpp"
#include "sampler/training.hpp"
#include "support/archive.hpp"

namespace polya::sampler {
namespace {

constexpr ArchiveFormat kCheckpointFormat{"checkpoint", 1};

void write_sums(ArchiveWriter& out, const WordTopicCounts& block) {
  for (WordId word = 0; word < block.words(); ++word) {
    out.array<std::uint16_t>(block.topics_of(word));
    out.bytes(std::as_bytes(block.counts_of(word)));
  }
}

WordTopicCounts read_sums(ArchiveReader& in, WordBlock block, int topics) {
  WordTopicCounts sums;
  for (WordId word = block.begin; word < block.end; ++word) {
    const auto listed = in.array<std::uint16_t>();
    in.require(std::ranges::adjacent_find(listed, std::greater_equal()) == listed.end() &&
                   (listed.empty() || listed.back() < topics),
               "a word's topics are out of order or out of range");
    sums.topics.insert(sums.topics.end(), listed.begin(), listed.end());
    sums.offsets.push_back(sums.topics.size());
    sums.counts.resize(sums.topics.size());
    in.bytes(std::as_writable_bytes(std::span(sums.counts).last(listed.size())));
  }
  in.require(std::ranges::all_of(sums.counts, [](double sum) { return sum >= 1 && sum <= 0x1p64; }),
             "a sum is out of range");
  return sums;
}

void read_topics(ArchiveReader& in, const RowBatch& batch, std::span<TopicId> assignments,
                 int topics) {
  in.bytes(std::as_writable_bytes(assignments));
  in.require(std::ranges::all_of(assignments, [&](TopicId topic) { return topic < topics; }),
             "a topic is out of range");
  if (batch.end + 1 == batch.offsets.size()) in.finish();
}

}  // namespace

void save_checkpoint(const std::filesystem::path& file, const JobSettings& job,
                     const CorpusView& corpus, std::span<const Model> finished_chains,
                     Chain& chain) {
  ArchiveWriter out(file, kCheckpointFormat);
  out.number<std::uint64_t>(job.size());
  for (const auto& [name, value] : job) {
    out.string(name);
    out.string(value);
  }
  out.number<std::uint64_t>(finished_chains.size());
  for (const Model& model : finished_chains) write_model(out, model);

  // The chain under way is stored as a model without counts.
  const ChainState& state = chain.state();
  Model so_far{.vocabulary = corpus.outline().vocabulary,
               .priors = state.priors,
               .training = {.iterations = state.sweep, .curve = state.curve}};
  so_far.counts.offsets.resize(so_far.vocabulary.size() + 1);
  write_model(out, so_far);
  out.number<std::uint64_t>(state.samples);
  chain.collect([&](const WordTopicCounts& block) { write_sums(out, block); },
                [&](std::span<const TopicId> topics) { out.bytes(std::as_bytes(topics)); });
  out.commit();
}

Progress load_checkpoint(const std::filesystem::path& file, const JobSettings& job,
                         const CorpusView& corpus, const TrainOptions& options) {
  const auto reader = std::make_shared<ArchiveReader>(file, kCheckpointFormat);
  ArchiveReader& in = *reader;
  JobSettings earlier(in.count(2 * sizeof(std::uint64_t)));
  for (auto& setting : earlier) setting = {in.string(), in.string()};
  require_same_job(earlier, job);

  const int topics = options.topics;
  const auto read_chain = [&] {
    Model model = read_model(in);
    in.require(std::cmp_equal(model.topics(), topics) &&
                   model.vocabulary.size() == corpus.outline().vocabulary.size(),
               "a chain does not fit the job");
    return model;
  };
  Progress progress;
  const std::size_t finished = in.count(sizeof(std::uint64_t));
  in.require(std::cmp_less(finished, options.chains), "it has too many chains");
  while (progress.finished_chains.size() < finished)
    progress.finished_chains.push_back(read_chain());

  Model so_far = read_chain();
  const int sweep = so_far.training.iterations;
  in.require(sweep < planned_sweeps(corpus, options), "it has too many sweeps");
  const auto samples = in.number<std::uint64_t>();
  in.require(std::cmp_less_equal(samples, sweep), "it has too many samples");
  progress.chain = {
      .state = {sweep, std::move(so_far.priors), samples, std::move(so_far.training.curve)},
      .sums = [=](WordBlock block) { return read_sums(*reader, block, topics); },
      .topics = [=](const RowBatch& batch, auto out) { read_topics(*reader, batch, out, topics); }};
  return progress;
}

}  // namespace polya::sampler
