// The parts of the data that the page's scripts read. src/report/page/model.js describes them.
#pragma once

#include <cstddef>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "polya/infer.hpp"
#include "polya/report.hpp"
#include "report/selection.hpp"
#include "report/share_tally.hpp"

namespace polya::page {

using Json = nlohmann::json;

/// To four significant digits, which keeps the page small.
double rounded(double value);

/// [item, score, item, score, ...].
Json pairs(const std::vector<Scored>& items);

/// Sets each topic's words and rankings, and the table of words that they and the search use.
void add_words(Json& data, const Model& model, int threads);

/// Sets each topic's place on the map and its related topics.
void add_map(Json& data, const Model& model, int threads);

/// The groupings to chart, with no figures yet. What the user should know of them, or of the
/// columns left out, goes to `warnings` and `left_out`.
struct Trends {
  std::vector<ShareTally> tallies;
  std::vector<std::string> warnings;
  std::vector<std::string> left_out;
};
Trends choose_trends(const DocumentTable& table, std::size_t topics, const ReportOptions& options);
Json to_json(const Shares& shares);

/// Picks the documents that the page quotes, while their shares go by.
class Quotes {
 public:
  Quotes(const Model& model, const Corpus& corpus);

  void offer(std::size_t row, std::span<const double> shares);

  /// Sets the documents, and each topic's list of typical ones.
  void add_to(Json& data, const Inferencer& inferencer, int threads) const;

 private:
  std::vector<Scored> typical_of(std::size_t topic) const;

  const Model& model_;
  const Corpus& corpus_;
  std::size_t per_topic_;
  std::vector<Best> best_;
};

}  // namespace polya::page
