// A run folder: a model beside the documents it was trained on. docs/files.md describes it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "polya/corpus.hpp"
#include "polya/held_out_score.hpp"
#include "polya/ids.hpp"
#include "polya/model.hpp"

namespace polya {

/// How a run was made, and what was measured then. It may hold paths, so the model file does not.
struct RunRecord {
  std::vector<std::string> command;  ///< The words of the command line; empty from a program.
  std::vector<std::pair<std::string, std::string>> settings;  ///< Names and values, for people.
  std::optional<HeldOutScore> held_out;  ///< By document completion, if documents were held out.
  int chains = 1;
  std::vector<double> stability;  ///< One value a topic if there were several chains.

  bool operator==(const RunRecord&) const = default;
};

/// Whether the path is a finished run with its documents, rather than a model alone.
bool is_run(const std::filesystem::path& path);

/// The files that a run folder has or may get, or the path itself if it is not a folder.
/// No output may replace one of them.
std::vector<std::filesystem::path> run_files(const std::filesystem::path& path);

/// A finished run. The model and the record are read at once, the larger parts on request, and
/// each is checked against the model.
class Run {
 public:
  /// Given only a model file, it throws InputError and says that the folder is needed.
  explicit Run(std::filesystem::path folder);

  const Model& model() const { return model_; }
  const RunRecord& record() const { return record_; }

  Corpus read_corpus() const;

  /// The last topic of each token of the run's corpus, in text order.
  std::vector<TopicId> read_assignments(const Corpus& corpus) const;

 private:
  std::filesystem::path folder_;
  Model model_;
  RunRecord record_;
};

struct RunWriterOptions {
  bool force = false;                         ///< Enter any folder, and replace the run in it.
  bool resume = false;                        ///< Enter a run, finished or not.
  std::vector<std::filesystem::path> inputs;  ///< Files that must not be replaced.
};

/// The sole right to write a run folder. Make it before any work: it checks the path, makes the
/// folder and locks it. If nothing is saved, it removes the folders that it made.
class RunWriter {
 public:
  explicit RunWriter(const std::filesystem::path& folder, const RunWriterOptions& options = {});
  ~RunWriter();

  /// Where training keeps its checkpoint. save() removes it.
  std::filesystem::path checkpoint_file() const;
  bool has_checkpoint() const;

  /// Whether the folder holds a finished run, perhaps an older one beside a checkpoint.
  bool finished() const;

  /// Replaces every file of the run in one step: a failure or a kill leaves the old run or the new.
  /// A finished run is replaced only by force, or by resuming from a checkpoint that lay beside it.
  void save(const Model& model, const Corpus& corpus, std::span<const TopicId> assignments,
            const RunRecord& record = {});

  /// save() in steps, for more tokens than memory holds. The caller writes the corpus to the path
  /// that begin() returns, adds the topic of each of its tokens in order, and commits.
  std::filesystem::path begin();
  void begin_assignments(std::uint64_t tokens);
  void add_assignments(std::span<const TopicId> topics);
  void commit(const Model& model, const RunRecord& record);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Stores names in a model file or the model of a run: one a topic ("" for none), or no names.
void set_topic_names(const std::filesystem::path& path, std::vector<std::string> names);

}  // namespace polya
