// polya report: the HTML page.
#include "polya/report.hpp"

#include "cli/commands.hpp"
#include "cli/log.hpp"
#include "cli/output.hpp"

namespace polya::cli {
namespace {

class ReportCommand : public Command {
 public:
  Help help() const override {
    return {"RUN -o FILE", "Write a page for exploring the topics, which works offline",
            "polya report run -o report.html\n"
            "polya report run -o report.html --title 'State of the Union' --by year\n"
            "polya report run -o public.html --no-text"};
  }

  void add_options(po::options_description& options) override {
    auto add = options.add_options();
    add("output,o", po::value(&path_)->value_name("FILE")->required(), "the page to write");
    add("title", po::value(&options_.title)->value_name("TEXT"), "its heading");
    add("no-text", po::bool_switch(&no_text_), "leave out all document text, ids and metadata");
    add("by", po::value(&options_.by)->value_name("COLUMN"),
        "chart only this metadata; may be repeated");
    add("date-order", po::value(&date_order_)->value_name("ORDER"),
        "dmy, mdy or ymd: how to read a date such as 03/04/2021");
    add_threads_option(options, options_.threads);
  }

  void run(const std::vector<std::string>& arguments, const po::variables_map& /*given*/) override {
    expect_arguments(arguments, {"RUN"});
    options_.documents = !no_text_;
    options_.date_order = parse_date_order(date_order_);
    Output output(path_, arguments);
    const ReportSummary summary = write(output.stream(), arguments[0]);
    output.finish();

    for (const std::string& warning : summary.warnings) log::warn("{}", warning);
    log::info("Wrote {}.", path_);
    if (summary.quoted_documents > 0) {
      log::info("It quotes {} documents; --no-text leaves them out.",
                with_commas(summary.quoted_documents));
    }
  }

 private:
  ReportSummary write(std::ostream& out, const std::string& path) const {
    if (!is_run(path)) return write_report(out, load_model(path), nullptr, {}, options_);
    const Run run(path);
    const Corpus corpus = run.read_corpus();
    return write_report(out, run.model(), &corpus, run.record(), options_);
  }

  std::string path_;
  ReportOptions options_;
  bool no_text_ = false;
  std::string date_order_;
};

}  // namespace

std::unique_ptr<Command> make_report() { return std::make_unique<ReportCommand>(); }

}  // namespace polya::cli
