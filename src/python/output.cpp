// What a model is written as: runs, exports and the report.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

#include "polya/error.hpp"
#include "polya/export.hpp"
#include "polya/mallet.hpp"
#include "polya/report.hpp"
#include "python/bindings.hpp"
#include "python/fitted.hpp"
#include "report/export_kinds.hpp"
#include "report/output_file.hpp"
#include "support/archive.hpp"

namespace polya::python {
namespace {

namespace fs = std::filesystem;
using Strings = std::vector<std::string>;

/// Writes one of the tables of `polya export`, and returns what the user should know of it.
Strings write_table(std::ostream& out, const Fitted& fitted, std::string_view what,
                    const ExportOptions& options, const ShareOptions& grouping) {
  const ExportKind* kind = find_export_kind(what);
  if (kind == nullptr) {
    throw InputError(
        fmt::format("cannot export '{}'; choose one of {}", what, fmt::join(export_names(), ", ")));
  }
  if (what == "shares" && grouping.by.empty()) throw InputError("shares needs by=COLUMN");
  ExportJob job{fitted.model, [&]() -> const Corpus& { return fitted.corpus(); },
                [&] { return std::span(fitted.data().assignments); }, options, grouping};
  kind->write(out, job);
  return job.warnings;
}

Strings export_file(const fs::path& path, const Fitted& fitted, std::string_view what,
                    const ExportOptions& options, const ShareOptions& grouping) {
  OutputFile file(path);
  Strings notes = write_table(file.stream(), fitted, what, options, grouping);
  file.commit();
  return notes;
}

std::pair<std::string, Strings> export_text(const Fitted& fitted, std::string_view what,
                                            const ExportOptions& options,
                                            const ShareOptions& grouping) {
  std::ostringstream out;
  Strings notes = write_table(out, fitted, what, options, grouping);
  return {std::move(out).str(), std::move(notes)};
}

std::pair<std::string, Strings> report(const Fitted& fitted, const ReportOptions& options) {
  std::ostringstream out;
  const Corpus* corpus = fitted.has_documents() ? &fitted.corpus() : nullptr;
  const ReportSummary summary = write_report(out, fitted.model, corpus, fitted.record, options);
  return {std::move(out).str(), summary.warnings};
}

void write_file(const fs::path& path, std::string_view text) {
  OutputFile file(path);
  file.stream() << text;
  file.commit();
}

void save_run(const Fitted& fitted, const fs::path& folder, bool force,
              const std::vector<fs::path>& inputs) {
  const auto& [corpus, assignments] = fitted.data();
  RunWriter(folder, {.force = force, .inputs = inputs})
      .save(fitted.model, corpus, assignments, fitted.record);
}

std::unique_ptr<Fitted> load_mallet(const fs::path& file, const std::string& encoding) {
  auto [model, corpus, assignments] = read_mallet_state(file, encoding);
  return Fitted::with_data(std::move(model), {}, {std::move(corpus), std::move(assignments)});
}

void bind_options(nb::module_& module) {
  module.def("export_options", [](const fs::path& path, std::string_view format, bool raw,
                                  std::size_t top, bool by_source, int threads) {
    const TableFormat chosen = format.empty() ? table_format_of(path) : parse_table_format(format);
    return ExportOptions{.table = {.format = chosen, .raw = raw},
                         .top = top,
                         .by_source = by_source,
                         .threads = threads};
  });
  module.def("share_options", [](const std::string& by, std::string_view period,
                                 std::string_view date_order, int threads) {
    ShareOptions options{.by = by, .date_order = parse_date_order(date_order), .threads = threads};
    if (!period.empty()) options.period = parse_period(period);
    return options;
  });
  module.def("report_options", [](const std::optional<std::string>& title, bool documents,
                                  const Strings& by, std::string_view date_order, int threads) {
    ReportOptions options{.documents = documents,
                          .by = by,
                          .date_order = parse_date_order(date_order),
                          .threads = threads};
    if (title) options.title = *title;
    return options;
  });
}

}  // namespace

void bind_output(nb::module_& module) {
  const nb::class_<ExportOptions> export_type(module, "ExportOptions");
  const nb::class_<ShareOptions> share_type(module, "ShareOptions");
  const nb::class_<ReportOptions> report_type(module, "ReportOptions");
  bind_options(module);
  module.def("export_file", export_file, Unlocked());
  module.def("export_text", export_text, Unlocked());
  module.def("report", report, Unlocked());
  module.def("write_file", write_file, Unlocked());
  module.def("save_run", save_run, Unlocked());
  module.def(
      "save_model",
      [](const Fitted& fitted, const fs::path& file) { save_model(fitted.model, file); },
      Unlocked());
  module.def("load_mallet", load_mallet, Unlocked());
  module.def("holds_model",
             [](const fs::path& path) { return is_run(path) || archive_kind(path) == "model"; });
  module.def("check_not_an_input", [](const fs::path& output, const std::vector<fs::path>& inputs) {
    check_not_an_input(output, inputs);
  });
}

}  // namespace polya::python
