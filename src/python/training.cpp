// Training one model, or several to choose the number of topics.
#include <fmt/core.h>

#include "polya/job.hpp"
#include "polya/select.hpp"
#include "python/bindings.hpp"
#include "python/fitted.hpp"

namespace polya::python {
namespace {

namespace fs = std::filesystem;
using Strings = std::vector<std::string>;

/// Python functions, which take the GIL when they are called.
struct Listener {
  std::function<void(const Strings&)> say;
  std::function<void(const std::string&)> warn;
  std::function<void(const std::string& label, int sweep, int sweeps)> sweep;  ///< May be empty.
};

/// Passes sweeps on to a listener. Ctrl-C often lands in the progress bar's own code: its exception
/// is then left pending, and training is interrupted where it can write a checkpoint.
class Reporter {
 public:
  explicit Reporter(const Listener& listener) : listener_(listener) {}

  void report(const std::string& label, const SweepReport& done) {
    if (!listener_.sweep || stop_) return;
    try {
      listener_.sweep(label, done.sweep, done.sweeps);
    } catch (nb::python_error& error) {
      const nb::gil_scoped_acquire locked;
      error.restore();
      stop_.emplace([] { return true; });
    }
  }

  /// For an exception that came too late to interrupt.
  void finish() const {
    if (stop_) check_interrupt();
  }

 private:
  const Listener& listener_;
  std::optional<InterruptScope> stop_;
};

struct Job {
  LoadOptions load;
  TrainOptions train;
  std::optional<fs::path> start;  ///< A finished job to go on from.
  std::optional<fs::path> run;    ///< Where to keep checkpoints and save the result.
  RunWriterOptions entry;
};

void introduce(const Loaded& loaded, const TrainOptions& options, const Listener& listener) {
  listener.say(describe(loaded));
  for (const auto& word :
       seed_priors(loaded.corpus, options.seed_topics, options.seed_weight).unknown) {
    listener.warn(fmt::format("the seed word \"{}\" is not in the vocabulary", word));
  }
}

std::unique_ptr<Fitted> fit(Input* input, Job job, const Listener& listener) {
  TrainOptions& options = job.train;
  validate(options);
  std::optional<RunWriter> writer;
  if (job.run) {
    options.checkpoints.file = writer.emplace(*job.run, job.entry).checkpoint_file();
    options.checkpoints.resume = job.entry.resume;
  }
  Continuation next = job.start ? load_continuation(*job.start, input, job.load)
                                : Continuation{.loaded = load_corpus(*input, job.load)};
  if (job.start) options.from = &next.origin;
  introduce(next.loaded, options, listener);
  Corpus& corpus = next.loaded.corpus;

  if (writer && job.entry.resume && !job.entry.force && writer->finished() &&
      !writer->has_checkpoint()) {
    std::unique_ptr<Fitted> finished = Fitted::load(*job.run);
    require_same_job(finished->record.settings, job_settings(corpus, options));
    return finished;
  }
  Reporter reporter(listener);
  Trained trained = train(corpus, options, [&](const SweepReport& done) {
    reporter.report(options.chains > 1 ? fmt::format("chain {}: ", done.chain + 1) : "", done);
  });
  reporter.finish();
  RunRecord record = record_run(corpus, options, trained);
  if (writer) writer->save(trained.model, corpus, trained.assignments, record);
  return Fitted::with_data(std::move(trained.model), std::move(record),
                           {std::move(corpus), std::move(trained.assignments)});
}

Selection select(Input& input, const LoadOptions& load, const SelectOptions& options,
                 const Listener& listener, const std::function<void(Candidate)>& finished) {
  validate(options);
  const Loaded loaded = load_corpus(input, load);
  introduce(loaded, options.train, listener);
  Reporter reporter(listener);
  const auto swept = [&](int topics, const SweepReport& done) {
    reporter.report(fmt::format("{} topics, chain {}: ", topics, done.chain + 1), done);
  };
  const auto pass_on = [&](const Candidate& candidate) {
    reporter.finish();
    finished(candidate);
  };
  return select_topics(loaded.corpus, options, {swept, pass_on});
}

void bind_job(nb::module_& module) {
  nb::class_<SeedTopic>(module, "SeedTopic").def(nb::init<std::string, Strings>());
  module.def("read_seed_words", read_seed_words);
  nb::class_<TrainOptions>(module, "TrainOptions")
      .def(nb::init())
      .def_rw("n_components", &TrainOptions::topics)
      .def_rw("max_iter", &TrainOptions::iterations)
      .def_rw("doc_topic_prior", &TrainOptions::alpha)
      .def_rw("topic_word_prior", &TrainOptions::beta)
      .def_rw("fixed_priors", &TrainOptions::fixed_priors)
      .def_rw("seed", &TrainOptions::seed)
      .def_rw("threads", &TrainOptions::threads)
      .def_rw("chains", &TrainOptions::chains)
      .def_rw("seed_words", &TrainOptions::seed_topics)
      .def_rw("seed_weight", &TrainOptions::seed_weight)
      .def("use_device",
           [](TrainOptions& self, std::string_view name) { self.device = parse_device(name); });
  nb::class_<RunWriterOptions>(module, "RunWriterOptions")
      .def_rw("force", &RunWriterOptions::force)
      .def_rw("resume", &RunWriterOptions::resume)
      .def_rw("inputs", &RunWriterOptions::inputs);
  nb::class_<Job>(module, "Job")
      .def(nb::init())
      .def_rw("load", &Job::load)
      .def_rw("train", &Job::train)
      .def_rw("start", &Job::start)
      .def_rw("run", &Job::run)
      .def_rw("entry", &Job::entry);
  nb::class_<Listener>(module, "Listener")
      .def(nb::init())
      .def_rw("say", &Listener::say)
      .def_rw("warn", &Listener::warn)
      .def_rw("sweep", &Listener::sweep);
}

void bind_selection(nb::module_& module) {
  module.attr("SELECT_HOLDOUT") = SelectOptions::kHoldout;
  nb::class_<SelectOptions>(module, "SelectOptions")
      .def(nb::init())
      .def_rw("n_components", &SelectOptions::topics)
      .def_rw("train", &SelectOptions::train);
  nb::class_<Candidate>(module, "Candidate")
      .def_ro("topics", &Candidate::topics)
      .def_ro("perplexity", &Candidate::perplexity)
      .def_ro("coherence", &Candidate::coherence)
      .def_ro("exclusivity", &Candidate::exclusivity)
      .def_ro("stability", &Candidate::stability);
  nb::class_<Selection>(module, "Selection")
      .def_prop_ro("recommendation", [](const Selection& self) {
        const auto [fewest, most, try_more] = self.recommendation;
        return std::tuple(fewest, most, try_more);
      });
}

}  // namespace

void bind_training(nb::module_& module) {
  bind_job(module);
  bind_selection(module);
  module.def("fit", fit, nb::arg("input").none(), nb::arg("job"), nb::arg("listener"), Unlocked());
  module.def("select", select, Unlocked());
}

}  // namespace polya::python
