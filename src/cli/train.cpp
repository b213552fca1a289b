// polya train
#include "cli/train.hpp"

#include <atomic>
#include <chrono>
#include <csignal>
#include <optional>

#include "cli/chain_options.hpp"
#include "cli/commands.hpp"
#include "cli/input_options.hpp"
#include "cli/log.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "corpus/store.hpp"
#include "evaluate/stored_job.hpp"
#include "polya/interrupt.hpp"
#include "report/topic_table.hpp"
#include "sampler/training.hpp"

namespace polya::cli {
namespace {

sampler::Ranks* helping_ranks = &sampler::alone();

/// While it lives, the first Ctrl-C or SIGTERM asks training to stop, and a second ends the
/// process.
class StopOnSignal {
 public:
  StopOnSignal() : scope_([] { return asked.load(); }) { handle_with(ask); }
  ~StopOnSignal() { handle_with(SIG_DFL); }
  StopOnSignal(const StopOnSignal&) = delete;
  StopOnSignal& operator=(const StopOnSignal&) = delete;

 private:
  static void handle_with(void (*handler)(int)) {
    for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, handler);
  }
  static void ask(int /*signal*/) {
    asked = true;
    handle_with(SIG_DFL);
  }

  static inline std::atomic<bool> asked{false};
  InterruptScope scope_;
};

/// Says at the end of a chain what its sweeps have asked of the network.
class Traffic {
 public:
  explicit Traffic(const sampler::Ranks& ranks) : ranks_(ranks) {}

  void note(const SweepReport& report) {
    if (first_sweep_ == 0) {
      first_sweep_ = report.sweep;
      first_bytes_ = ranks_.bytes_received();
    }
    if (report.sweep < report.sweeps) return;
    const int sweeps = report.sweep - std::exchange(first_sweep_, 0);
    if (ranks_.size() == 1 || sweeps == 0) return;
    log::info("rank 0 of {} received {:.3f} MB a sweep", ranks_.size(),
              static_cast<double>(ranks_.bytes_received() - first_bytes_) / 1e6 / sweeps);
  }

 private:
  const sampler::Ranks& ranks_;
  int first_sweep_ = 0;
  std::uint64_t first_bytes_ = 0;
};

class Train final : public Command {
 public:
  explicit Train(sampler::Ranks& ranks) : ranks_(ranks) {}

  Help help() const override {
    return {.usage = "INPUT... -k TOPICS -o RUN",
            .summary = "Train a model, save it and print its topics",
            .examples =
                "polya train articles.csv -k 30 -o run\n"
                "polya train articles.csv -k 30 -o run --holdout 0.1 --chains 3\n"
                "polya train articles.csv -k 30 -o run --resume\n"
                "polya train new_articles.csv --from run -o run2"};
  }

  void add_options(po::options_description& options) override {
    const auto value = [](auto& bound, const char* name) {
      return po::value(&bound)->value_name(name)->default_value(bound, fmt::format("{}", bound));
    };
    auto add = options.add_options();
    add("topics,k", value(train_.topics, "K"), "the number of topics");
    add("output,o", po::value(&output_)->value_name("RUN")->required(), "the folder to write");
    add_chain_options(options, train_);
    add("holdout", po::value(&holdout_)->value_name("SHARE"),
        "keep this share of the documents out, and report their perplexity");
    add("chains", value(train_.chains, "N"),
        "train with N seeds, and report how stable each topic is");
    add("seed-words", po::value(&seed_words_)->value_name("FILE"),
        "anchor topics; a line is \"name: word word word\"");
    add("seed-weight", value(train_.seed_weight, "W"),
        "a seed word's prior, as a share of its frequency");
    add("from", po::value(&from_)->value_name("RUN"),
        "go on from a finished run, adding any INPUT to its documents");
    add("device", value(device_, "NAME"), "cpu, or cuda for an NVIDIA GPU");
    add("resume", po::bool_switch(&train_.checkpoints.resume),
        "finish this job after it was stopped");
    add("checkpoint-seconds", value(train_.checkpoints.seconds, "S"),
        "the least time between checkpoints");
    add("force", po::bool_switch(&force_), "replace an existing RUN");
    input_.add_to(options);
    corpus_.add_to(options);
  }

  void run(const std::vector<std::string>& inputs, const po::variables_map& given) override {
    if (from_.empty()) expect_arguments(inputs, {"INPUT..."});
    settle_options(given);
    LoadOptions load = corpus_.resolve();
    load.holdout = holdout_;
    load.seed = train_.seed;
    load.threads = train_.threads;
    validate(load);
    auto input = inputs.empty() ? nullptr : input_.open(inputs);

    RunWriterOptions entry{.force = force_, .resume = train_.checkpoints.resume};
    for (const auto& read : {input_.files_read(inputs), corpus_.files_read()}) {
      entry.inputs.insert(entry.inputs.end(), read.begin(), read.end());
    }
    if (!seed_words_.empty()) entry.inputs.emplace_back(seed_words_);
    RunWriter writer(output_, entry);
    train_.checkpoints.file = writer.checkpoint_file();

    // The corpus goes straight into the run, and training reads it from there.
    const std::filesystem::path corpus_file = writer.begin();
    const Continuation job = store_input(std::move(input), corpus_file, load);
    if (!from_.empty()) train_.from = &job.origin;
    log_summary(job.loaded);
    const CorpusView corpus(corpus_file);

    const auto begun = Clock::now();
    sampler::Training training(corpus, train_, ranks_);
    for (const std::string& word : training.unknown_seed_words()) {
      log::warn("the seed word \"{}\" is not in the vocabulary", word);
    }

    if (entry.resume && !force_ && writer.finished() && !writer.has_checkpoint()) {
      const Run finished(output_);
      require_same_job(finished.record().settings, training.settings());
      log::info("{} is already finished", output_);
      show(finished.model(), finished.record());
      return;
    }
    // A signal that comes after the last sweep must not cost the result.
    const StopOnSignal stop;
    const Trained trained = train_with_progress(training, corpus, writer);
    log_outcome(trained.model.training, Clock::now() - begun);
    const InterruptScope to_the_end([] { return false; });
    RunRecord record = record_run(corpus, training.settings(), train_, trained);
    record.command = command_line();
    if (holdout_ > 0 && !record.held_out) log::warn("no held-out document is long enough to score");
    writer.commit(trained.model, record);
    log::info("saved {}", output_);
    show(trained.model, record);
  }

 private:
  using Clock = std::chrono::steady_clock;

  void settle_options(const po::variables_map& given) {
    const auto chosen = [&](const char* name) {
      return given.count(name) > 0 && !given[name].defaulted();
    };
    if (const auto sum = alpha_sum(given)) train_.alpha = *sum / train_.topics;
    train_.device = parse_device(device_);
    if (!seed_words_.empty()) train_.seed_topics = read_seed_words(seed_words_);
    if (!from_.empty()) {
      if (chosen("alpha") || chosen("alpha-sum") || chosen("beta")) {
        throw UsageError("--from starts at the earlier run's priors; leave out --alpha and --beta");
      }
      if (!chosen("topics")) train_.topics = static_cast<int>(load_model(from_).topics());
    }
    validate(train_);
  }

  Continuation store_input(std::unique_ptr<Input> input, const std::filesystem::path& file,
                           const LoadOptions& load) const {
    if (!from_.empty()) return store_continuation(from_, input.get(), file, load);
    Continuation job;
    job.loaded.summary = store_corpus(*input, file, load);
    return job;
  }

  Trained train_with_progress(sampler::Training& training, const CorpusView& corpus,
                              RunWriter& writer) const {
    std::optional<TrainingProgress> progress;
    int chain = -1;
    Traffic traffic(ranks_);
    const auto observe = [&](const SweepReport& report) {
      if (std::exchange(chain, report.chain) != report.chain) {
        progress.emplace(train_.chains > 1 ? fmt::format("chain {} of {}", chain + 1, train_.chains)
                                           : "");
      }
      (*progress)(report);
      traffic.note(report);
    };
    try {
      writer.begin_assignments(corpus.tokens());
      return training.run(observe, [&](auto topics) { writer.add_assignments(topics); });
    } catch (const Interrupted&) {
      progress.reset();
      if (!writer.has_checkpoint()) throw;
      throw Interrupted("stopped and saved; to go on, repeat the command with --resume");
    }
  }

  static void log_outcome(const TrainingSummary& summary, std::chrono::duration<double> time) {
    log::info("trained in {:.3f} s: {} sweeps, ln p(w,z)/N = {:.4f}, {}", time.count(),
              summary.iterations, summary.log_likelihood_per_token,
              summary.settled ? "settled" : "not yet settled (more --iterations may help)");
  }

  static void show(const Model& model, const RunRecord& record) {
    if (const auto& score = record.held_out) {
      log::info("held-out perplexity {:.1f}, by completing {} documents (lower is better)",
                score->perplexity(), with_commas(score->documents - score->skipped_documents));
    }
    Output out("", {});
    print_topics(out.stream(), out.terminal(), model, {}, record.stability);
    out.finish();
  }

  sampler::Ranks& ranks_;
  TrainOptions train_;
  InputOptions input_;
  CorpusOptions corpus_;
  std::string output_;
  std::string from_;
  std::string seed_words_;
  std::string device_ = "cpu";
  double holdout_ = 0;
  bool force_ = false;
};

}  // namespace

void train_with(sampler::Ranks& ranks) { helping_ranks = &ranks; }

std::unique_ptr<Command> make_train() { return std::make_unique<Train>(*helping_ranks); }

}  // namespace polya::cli
