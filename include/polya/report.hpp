// A page for exploring a model: one HTML file that needs no network.
#pragma once

#include <cstddef>
#include <iosfwd>
#include <string>
#include <vector>

#include "polya/corpus.hpp"
#include "polya/model.hpp"
#include "polya/run.hpp"
#include "polya/shares.hpp"

namespace polya {

struct ReportOptions {
  std::string title = "Topic model";
  bool documents = true;        ///< False leaves out all text, ids, metadata and paths.
  std::vector<std::string> by;  ///< The columns to chart; by default those that suit a chart.
  DateOrder date_order = DateOrder::kUnknown;
  int threads = 0;  ///< 0 means every usable core. The page does not depend on it.
};

struct ReportSummary {
  std::size_t quoted_documents = 0;   ///< Those whose text is in the page.
  std::vector<std::string> warnings;  ///< The page shows them too.
};

/// `corpus` has the model's vocabulary. Without one, the page has no documents, trends or
/// coherence.
ReportSummary write_report(std::ostream& out, const Model& model, const Corpus* corpus,
                           const RunRecord& record = {}, const ReportOptions& options = {});

}  // namespace polya
