#include "polya/run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "model/run_folder.hpp"
#include "polya/error.hpp"
#include "support/archive.hpp"

namespace polya {
namespace {

namespace fs = std::filesystem;

constexpr ArchiveFormat kRecordFormat{"record", 1};
constexpr ArchiveFormat kAssignmentsFormat{"assignments", 1};

void write_score(ArchiveWriter& out, const HeldOutScore& score) {
  out.number<double>(score.log_likelihood);
  for (const std::uint64_t count : {score.documents, score.skipped_documents, score.scored_tokens,
                                    score.observed_tokens, score.unknown_tokens}) {
    out.number<std::uint64_t>(count);
  }
}

HeldOutScore read_score(ArchiveReader& in) {
  const auto count = [&] { return in.number<std::uint64_t>(); };
  const HeldOutScore score{in.number<double>(), count(), count(), count(), count(), count()};
  in.require(std::isfinite(score.perplexity()), "the held-out score is out of range");
  return score;
}

void save_record(const RunRecord& record, const fs::path& file) {
  ArchiveWriter out(file, kRecordFormat);
  out.strings(record.command);
  out.number<std::uint64_t>(record.settings.size());
  for (const auto& [name, value] : record.settings) {
    out.string(name);
    out.string(value);
  }
  out.flag(record.held_out.has_value());
  if (record.held_out) write_score(out, *record.held_out);
  out.number<std::int32_t>(record.chains);
  out.array<double>(record.stability);
  out.commit();
}

RunRecord load_record(const fs::path& file, const Model& model) {
  ArchiveReader in(file, kRecordFormat);
  RunRecord record{.command = in.strings()};
  record.settings.resize(in.count(2 * sizeof(std::uint64_t)));
  for (auto& [name, value] : record.settings) {
    name = in.string();
    value = in.string();
  }
  if (in.flag()) record.held_out = read_score(in);
  record.chains = in.number<std::int32_t>();
  record.stability = in.array<double>();
  in.finish();
  in.require(record.chains >= 1 &&
                 (record.stability.empty() || record.stability.size() == model.topics()) &&
                 std::ranges::all_of(record.stability, [](double s) { return s >= 0 && s <= 1; }),
             "its chains do not fit the model");
  return record;
}

bool fit(std::span<const TopicId> assignments, const Corpus& corpus, const Model& model) {
  return assignments.size() == corpus.documents.tokens.size() &&
         std::ranges::all_of(assignments, [&](TopicId topic) { return topic < model.topics(); });
}

/// Only files that Polya wrote as part of a run may be replaced, and never an input.
void check_replaceable(const fs::path& file, const std::vector<fs::path>& inputs) {
  if (!archive_kind(file)) {
    throw InputError(
        fmt::format("{} is not a file that Polya wrote, or its start is damaged; move "
                    "it away, or choose another folder",
                    file.string()));
  }
  for (const fs::path& input : inputs) {
    std::error_code ignored;
    if (fs::equivalent(file, input, ignored)) {
      throw InputError(fmt::format(
          "{} is an input, and the run would replace it; choose another folder", input.string()));
    }
  }
}

[[noreturn]] void refuse_to_replace(const fs::path& folder) {
  throw InputError(fmt::format(
      "{} already exists and holds a run; choose another name, or add --force to replace it",
      folder.string()));
}

}  // namespace

bool is_run(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(committed_file(path, kModelFile), ignored) &&
         fs::exists(committed_file(path, kCorpusFile), ignored);
}

std::vector<fs::path> run_files(const fs::path& path) {
  std::error_code ignored;
  if (!fs::is_directory(path, ignored)) return {path};
  std::vector<fs::path> files;
  files.reserve(kRunFiles.size());
  for (const std::string_view name : kRunFiles) files.push_back(committed_file(path, name));
  return files;
}

Run::Run(fs::path folder) : folder_(std::move(folder)), model_(load_model(folder_)) {
  if (!is_run(folder_)) {
    throw InputError(fmt::format(
        "{} is a model without its documents; give the whole run folder that train wrote",
        folder_.string()));
  }
  record_ = load_record(committed_file(folder_, kRecordFile), model_);
}

Corpus Run::read_corpus() const {
  Corpus corpus = polya::read_corpus(committed_file(folder_, kCorpusFile));
  if (corpus.vocabulary != model_.vocabulary) {
    throw InputError(
        fmt::format("the model and the corpus in {} are from different runs", folder_.string()));
  }
  return corpus;
}

std::vector<TopicId> Run::read_assignments(const Corpus& corpus) const {
  ArchiveReader in(committed_file(folder_, kAssignmentsFile), kAssignmentsFormat);
  auto assignments = in.array<std::uint16_t>();
  in.finish();
  in.require(fit(assignments, corpus, model_), "it does not fit the run's corpus and model");
  return assignments;
}

struct RunWriter::State {
  explicit State(const fs::path& path) : folder(path) {}

  LockedFolder folder;
  bool may_save = false;
  fs::path staging;
  std::optional<ArchiveWriter> assignments;
  std::uint64_t missing_assignments = 0;
};

RunWriter::RunWriter(const fs::path& folder, const RunWriterOptions& options)
    : state_(std::make_unique<State>(folder)) {
  for (const std::string_view name : kRunFiles) {
    if (state_->folder.has(name)) check_replaceable(folder / name, options.inputs);
  }
  state_->may_save =
      options.force || (options.resume && has_checkpoint()) || state_->folder.empty();
  if (state_->may_save || (options.resume && finished())) return;
  if (has_checkpoint()) {
    throw InputError(fmt::format(
        "{} holds an unfinished run; add --resume to finish it, or --force to start again",
        folder.string()));
  }
  if (finished()) refuse_to_replace(folder);
  const auto is_there = [&](std::string_view name) { return state_->folder.has(name); };
  state_->may_save = options.resume && std::ranges::none_of(kRunFiles, is_there);
  if (state_->may_save) return;
  throw InputError(
      fmt::format("{} already exists and holds other files; choose another name, or "
                  "add --force to write the run beside them",
                  folder.string()));
}

RunWriter::~RunWriter() = default;

fs::path RunWriter::checkpoint_file() const { return state_->folder.path() / kCheckpointFile; }

bool RunWriter::has_checkpoint() const { return state_->folder.has(kCheckpointFile); }

bool RunWriter::finished() const { return state_->folder.has(kModelFile); }

void RunWriter::save(const Model& model, const Corpus& corpus, std::span<const TopicId> assignments,
                     const RunRecord& record) {
  if (corpus.vocabulary != model.vocabulary || !fit(assignments, corpus, model)) {
    throw InputError("the model, the corpus and the assignments are not from one training");
  }
  save_corpus(corpus, begin());
  begin_assignments(assignments.size());
  add_assignments(assignments);
  commit(model, record);
}

fs::path RunWriter::begin() {
  state_->assignments.reset();
  state_->staging = state_->folder.stage();
  return state_->staging / kCorpusFile;
}

void RunWriter::begin_assignments(std::uint64_t tokens) {
  if (state_->staging.empty()) throw InputError("a run's corpus comes before its assignments");
  state_->assignments.emplace(state_->staging / kAssignmentsFile, kAssignmentsFormat)
      .number<std::uint64_t>(tokens);
  state_->missing_assignments = tokens;
}

void RunWriter::add_assignments(std::span<const TopicId> topics) {
  if (!state_->assignments || topics.size() > state_->missing_assignments)
    throw InputError("a run cannot have more assignments than tokens");
  state_->assignments->bytes(std::as_bytes(topics));
  state_->missing_assignments -= topics.size();
}

void RunWriter::commit(const Model& model, const RunRecord& record) {
  if (!state_->may_save) refuse_to_replace(state_->folder.path());
  if (!state_->assignments || state_->missing_assignments > 0 ||
      !fs::exists(state_->staging / kCorpusFile)) {
    throw InputError("a run needs its corpus, and an assignment for each token");
  }
  state_->assignments->commit();
  state_->assignments.reset();
  save_model(model, state_->staging / kModelFile);
  save_record(record, state_->staging / kRecordFile);
  state_->folder.commit();
}

void set_topic_names(const fs::path& path, std::vector<std::string> names) {
  std::error_code ignored;
  std::optional<LockedFolder> folder;
  if (fs::is_directory(path, ignored)) folder.emplace(path);
  Model model = load_model(path);
  model.topic_names = std::move(names);
  save_model(model, folder ? path / kModelFile : path);
}

}  // namespace polya
