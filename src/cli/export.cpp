// polya export: a model's numbers, for other tools.
#include "polya/export.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ostream>

#include "cli/commands.hpp"
#include "cli/log.hpp"
#include "cli/output.hpp"
#include "cli/table_options.hpp"
#include "polya/mallet.hpp"
#include "polya/run.hpp"
#include "polya/shares.hpp"

namespace polya::cli {
namespace {

class ExportCommand : public Command {
 public:
  Help help() const override {
    std::string details = "WHAT is one of:\n";
    for (const Kind& kind : kinds())
      details += fmt::format("  {:<20}{}\n", kind.name, kind.summary);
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
    const Kind kind = find_kind(arguments[1]);
    for (const char* option : {"to", "top", "raw", "by-source", "by", "period", "date-order"}) {
      const bool applies = std::ranges::find(kind.options, option) != kind.options.end();
      if (!applies && given.contains(option) && !given[option].defaulted()) {
        throw UsageError(fmt::format("--{} does not apply to {}", option, kind.name));
      }
    }
    run_ = arguments[0];
    options_ = flags_.options();
    options_.threads = threads_;
    Output output(flags_.path(), {run_});
    (this->*kind.write)(output.stream());
    output.finish();
  }

 private:
  struct Kind {
    std::string name;
    std::string_view summary;
    void (ExportCommand::*write)(std::ostream&) const;
    std::vector<std::string_view> options;
  };

  static std::vector<Kind> kinds() {
    using Self = ExportCommand;
    return {
        {"topic-words",
         "each word's probability in each topic",
         &Self::topic_words,
         {"to", "top", "raw"}},
        {"doc-topics",
         "each document's topic shares, with its metadata",
         &Self::doc_topics,
         {"to", "top", "raw", "by-source"}},
        {"shares",
         "mean shares with intervals, by time or group",
         &Self::shares,
         {"to", "top", "raw", "by-source", "by", "period", "date-order"}},
        {"mallet-state", "the topic of every token, gzipped", &Self::mallet_state},
        {"mallet-corpus", "the tokens, for 'mallet import-file'", &Self::mallet_corpus},
        {"mallet-word-counts", "each word's counts in the same state", &Self::mallet_word_counts},
        {"mallet-topic-keys",
         "each topic's alpha and top words",
         &Self::mallet_topic_keys,
         {"top"}},
        {"mallet-doc-topics", "each document's topic shares", &Self::mallet_doc_topics},
    };
  }

  static Kind find_kind(const std::string& wanted) {
    std::vector<std::string> names;
    for (const Kind& kind : kinds()) {
      if (kind.name == wanted) return kind;
      names.push_back(kind.name);
    }
    throw UsageError(fmt::format("cannot export '{}'{}\nWHAT is one of {}", wanted,
                                 did_you_mean(wanted, names), fmt::join(names, ", ")));
  }

  void topic_words(std::ostream& out) const { write_topic_words(out, load_model(run_), options_); }

  void doc_topics(std::ostream& out) const {
    const Run run(run_);
    write_doc_topics(out, run.model(), run.read_corpus(), options_);
  }

  void shares(std::ostream& out) const {
    if (by_.empty()) throw UsageError("shares needs --by COLUMN");
    ShareOptions grouping{
        .by = by_, .date_order = parse_date_order(date_order_), .threads = threads_};
    if (!period_.empty()) grouping.period = parse_period(period_);
    const Run run(run_);
    const Shares result = shares_by(run.model(), run.read_corpus(), grouping);
    for (const std::string& note : result.notes) log::warn("{}", note);
    if (!grouping.period && result.period != Period::kValue) {
      log::info("Dates are grouped by {}; --period changes that.", to_string(result.period));
    }
    write_shares(out, run.model(), result, options_);
  }

  void mallet_state(std::ostream& out) const {
    if (options_.table.for_terminal) throw UsageError("a state is gzipped; give -o FILE");
    const Run run(run_);
    const Corpus corpus = run.read_corpus();
    if (!run.model().priors.word_priors.empty()) {
      log::warn("MALLET has no seed words, so the state leaves their prior out");
    }
    write_mallet_state(out, run.model(), corpus, run.read_assignments(corpus));
  }

  void mallet_corpus(std::ostream& out) const { write_mallet_corpus(out, Run(run_).read_corpus()); }

  void mallet_word_counts(std::ostream& out) const {
    const Run run(run_);
    const Corpus corpus = run.read_corpus();
    write_mallet_word_counts(out, corpus, run.read_assignments(corpus));
  }

  void mallet_topic_keys(std::ostream& out) const {
    const int words = options_.top > 0 ? static_cast<int>(options_.top) : kMalletKeyWords;
    write_mallet_topic_keys(out, load_model(run_), words);
  }

  void mallet_doc_topics(std::ostream& out) const {
    const Run run(run_);
    write_mallet_doc_topics(out, run.model(), run.read_corpus(), threads_);
  }

  TableFlags flags_;
  std::string by_;
  std::string period_;
  std::string date_order_;
  int threads_ = 0;
  std::string run_;
  ExportOptions options_;
};

}  // namespace

std::unique_ptr<Command> make_export() { return std::make_unique<ExportCommand>(); }

}  // namespace polya::cli
