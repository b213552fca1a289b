// polya export: a model's numbers, for other tools.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <ostream>

#include "cli/commands.hpp"
#include "cli/log.hpp"
#include "cli/output.hpp"
#include "cli/table_options.hpp"
#include "polya/run.hpp"
#include "report/export_kinds.hpp"

namespace polya::cli {
namespace {

/// A run, or a model alone for as long as no document is asked for.
class LazyRun {
 public:
  explicit LazyRun(const std::string& path) : path_(path) {
    if (is_run(path)) {
      run_.emplace(path);
    } else {
      lone_model_ = load_model(path);
    }
  }

  const Model& model() const { return lone_model_ ? *lone_model_ : run_->model(); }

  const Corpus& corpus() {
    if (!run_) run_.emplace(path_);  // Which says that the folder is needed.
    if (!corpus_) corpus_ = run_->read_corpus();
    return *corpus_;
  }

  std::span<const TopicId> assignments() {
    const Corpus& documents = corpus();
    return assignments_ = run_->read_assignments(documents);
  }

 private:
  std::string path_;
  std::optional<Model> lone_model_;
  std::optional<Run> run_;
  std::optional<Corpus> corpus_;
  std::vector<TopicId> assignments_;
};

class ExportCommand : public Command {
 public:
  Help help() const override {
    std::string details = "WHAT is one of:\n";
    for (const ExportKind& kind : export_kinds()) {
      details += fmt::format("  {:<20}{}\n", kind.name, kind.summary);
    }
    return {"RUN WHAT", "Write a model's numbers as CSV, TSV, JSON or MALLET's files",
            "polya export run doc-topics -o documents.csv\n"
            "polya export run topic-words --top 20 --to json\n"
            "polya export run shares --by year -o trends.csv\n"
            "polya export run mallet-state -o state.gz",
            details};
  }

  void add_options(po::options_description& options) override {
    flags_.add_to(options);
    auto add = options.add_options();
    add("by", po::value(&by_)->value_name("COLUMN"), "for shares: the metadata to group by");
    add("period", po::value(&period_)->value_name("P"),
        "for shares by date: day, month, quarter, year, decade, or value for no grouping");
    add("date-order", po::value(&date_order_)->value_name("ORDER"),
        "dmy, mdy or ymd: how to read a date such as 03/04/2021");
    add_threads_option(options, threads_);
  }

  void run(const std::vector<std::string>& arguments, const po::variables_map& given) override {
    expect_arguments(arguments, {"RUN", "WHAT"});
    const ExportKind& kind = find_kind(arguments[1]);
    for (const char* option : {"to", "top", "raw", "by-source", "by", "period", "date-order"}) {
      const bool applies = std::ranges::find(kind.options, option) != kind.options.end();
      if (!applies && given.contains(option) && !given[option].defaulted()) {
        throw UsageError(fmt::format("--{} does not apply to {}", option, kind.name));
      }
    }
    ExportOptions options = flags_.options();
    options.threads = threads_;
    if (kind.name == "shares" && by_.empty()) throw UsageError("shares needs --by COLUMN");
    if (kind.name == "mallet-state" && options.table.for_terminal) {
      throw UsageError("a state is gzipped; give -o FILE");
    }
    ShareOptions grouping{.by = by_, .threads = threads_};
    grouping.date_order = parse_date_order(date_order_);
    if (!period_.empty()) grouping.period = parse_period(period_);

    Output output(flags_.path(), {arguments[0]});
    LazyRun run(arguments[0]);
    ExportJob job{run.model(), [&]() -> const Corpus& { return run.corpus(); },
                  [&] { return run.assignments(); }, options, grouping};
    kind.write(output.stream(), job);
    output.finish();
    for (const std::string& warning : job.warnings) log::warn("{}", warning);
    if (!grouping.period && job.period != Period::kValue) {
      log::info("Dates are grouped by {}; --period changes that.", to_string(job.period));
    }
  }

 private:
  static const ExportKind& find_kind(const std::string& wanted) {
    if (const ExportKind* kind = find_export_kind(wanted)) return *kind;
    throw UsageError(fmt::format("cannot export '{}'{}\nWHAT is one of {}", wanted,
                                 did_you_mean(wanted, export_names()),
                                 fmt::join(export_names(), ", ")));
  }

  TableFlags flags_;
  std::string by_;
  std::string period_;
  std::string date_order_;
  int threads_ = 0;
};

}  // namespace

std::unique_ptr<Command> make_export() { return std::make_unique<ExportCommand>(); }

}  // namespace polya::cli
