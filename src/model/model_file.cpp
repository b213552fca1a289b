// model.polya. docs/files.md lists its fields.
#include "model/model_file.hpp"

#include <fmt/core.h>

#include "corpus/stored.hpp"
#include "model/run_folder.hpp"
#include "polya/error.hpp"
#include "polya/model.hpp"
#include "support/archive.hpp"

namespace polya {
namespace {

namespace fs = std::filesystem;

constexpr ArchiveFormat kModelFormat{"model", 1};

void write_priors(ArchiveWriter& out, const Priors& priors) {
  out.array<double>(priors.alpha);
  out.number<double>(priors.beta);
  out.number<std::uint64_t>(priors.word_priors.size());
  for (const WordPrior& prior : priors.word_priors) {
    out.number<std::uint32_t>(prior.word);
    out.number<std::uint16_t>(prior.topic);
    out.number<double>(prior.weight);
  }
}

Priors read_priors(ArchiveReader& in) {
  Priors priors{.alpha = in.array<double>(), .beta = in.number<double>()};
  priors.word_priors.resize(in.count(sizeof(WordId) + sizeof(TopicId) + sizeof(double)));
  for (WordPrior& prior : priors.word_priors) {
    prior = {in.number<std::uint32_t>(), in.number<std::uint16_t>(), in.number<double>()};
  }
  return priors;
}

void write_counts(ArchiveWriter& out, const WordTopicCounts& counts) {
  out.array<std::uint64_t>(counts.offsets);
  out.array<std::uint16_t>(counts.topics);
  out.array<double>(counts.counts);
}

WordTopicCounts read_counts(ArchiveReader& in) {
  return {in.array<std::uint64_t>(), in.array<std::uint16_t>(), in.array<double>()};
}

void write_training(ArchiveWriter& out, const TrainingSummary& training) {
  out.number<std::uint64_t>(training.documents);
  out.number<std::uint64_t>(training.tokens);
  out.number<std::int32_t>(training.iterations);
  out.number<std::uint64_t>(training.seed);
  out.flag(training.fixed_priors);
  out.flag(training.settled);
  out.number<double>(training.log_likelihood_per_token);
  out.number<std::uint64_t>(training.curve.size());
  for (const CurvePoint& point : training.curve) {
    out.number<std::int32_t>(point.sweep);
    out.number<double>(point.log_likelihood_per_token);
  }
}

TrainingSummary read_training(ArchiveReader& in) {
  TrainingSummary training{.documents = in.number<std::uint64_t>(),
                           .tokens = in.number<std::uint64_t>(),
                           .iterations = in.number<std::int32_t>(),
                           .seed = in.number<std::uint64_t>(),
                           .fixed_priors = in.flag(),
                           .settled = in.flag(),
                           .log_likelihood_per_token = in.number<double>()};
  training.curve.resize(in.count(sizeof(std::int32_t) + sizeof(double)));
  for (CurvePoint& point : training.curve) point = {in.number<std::int32_t>(), in.number<double>()};
  return training;
}

fs::path find_model(const fs::path& path) {
  std::error_code ignored;
  if (!fs::is_directory(path, ignored)) return path;
  fs::path file = committed_file(path, kModelFile);
  if (fs::status(file, ignored).type() != fs::file_type::not_found) return file;
  if (fs::exists(path / kCheckpointFile, ignored)) {
    throw InputError(fmt::format("{} is an unfinished run; repeat its train command with --resume",
                                 path.string()));
  }
  throw InputError(fmt::format("{} is not a run: it has no {}; give the folder that train wrote",
                               path.string(), kModelFile));
}

}  // namespace

void write_model(ArchiveWriter& out, const Model& model) {
  validate(model);
  write_vocabulary(out, model.vocabulary);
  write_text_settings(out, model.text);
  write_priors(out, model.priors);
  write_counts(out, model.counts);
  out.strings(model.topic_names);
  write_training(out, model.training);
}

Model read_model(ArchiveReader& in) {
  Model model{.vocabulary = read_vocabulary(in),
              .text = read_text_settings(in),
              .priors = read_priors(in),
              .counts = read_counts(in),
              .topic_names = in.strings(),
              .training = read_training(in)};
  try {
    validate(model);
  } catch (const InputError& fault) {
    in.refuse(fault.what());
  }
  return model;
}

void save_model(const Model& model, const fs::path& file) {
  ArchiveWriter out(file, kModelFormat);
  write_model(out, model);
  out.commit();
}

Model load_model(const fs::path& path) {
  ArchiveReader in(find_model(path), kModelFormat);
  Model model = read_model(in);
  in.finish();
  return model;
}

}  // namespace polya
