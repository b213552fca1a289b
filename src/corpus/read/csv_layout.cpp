#include "corpus/read/csv_layout.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <span>

#include "corpus/unicode.hpp"

namespace polya {
namespace {

constexpr std::size_t kSampleRecords = 40;
constexpr std::size_t kMaxTitles = 15;

using Sample = std::vector<CsvRecord>;

Sample sample_records(const std::deque<NumberedLine>& lines, char delimiter) {
  Sample sample;
  CsvRecords records(lines, nullptr, delimiter);
  CsvRecord record;
  while (sample.size() < kSampleRecords && records.next(record) == CsvRecords::Outcome::kRecord) {
    if (record.reach() > 0) sample.push_back(record);
  }
  return sample;
}

/// The commonest value of `measure`; the larger wins a tie.
template <typename Measure>
std::size_t typical(const Sample& sample, Measure measure) {
  std::map<std::size_t, int, std::greater<>> counts;
  for (const CsvRecord& record : sample) ++counts[std::invoke(measure, record)];
  return std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })
      ->first;
}

std::size_t width(const CsvRecord& record) { return record.cells.size(); }

bool holds_name(const CsvRecord& record, const std::vector<std::string>& names) {
  return std::ranges::any_of(record.cells, [&](const std::string& cell) {
    return std::ranges::find(names, fold(trim(cell))) != names.end();
  });
}

/// The first record that is shaped like the rows, or that holds a known name.
std::size_t find_header(const Sample& sample, const std::vector<std::string>& names) {
  const std::size_t usual_reach = typical(sample, &CsvRecord::reach);
  const std::size_t usual_width = typical(sample, width);
  std::size_t first_fitting = sample.size();
  for (std::size_t at = 0; at < std::min(sample.size(), kMaxTitles); ++at) {
    if (holds_name(sample[at], names)) return at;
    const std::size_t reach = sample[at].reach();
    if (reach < usual_reach || reach > usual_width) continue;
    if (reach > 1) return at;
    first_fitting = std::min(first_fitting, at);  // One cell may be a title or a whole header.
  }
  return first_fitting < sample.size() ? first_fitting : 0;
}

bool has_index(std::span<const CsvRecord> table) {
  const std::string& name = table.front().cells.front();
  return (name.empty() || name == "Unnamed: 0") &&
         std::ranges::all_of(table.subspan(1), [](const CsvRecord& record) {
           return std::ranges::all_of(record.cells.front(), is_digit);
         });
}

}  // namespace

CsvLayout find_layout(const std::deque<NumberedLine>& lines, std::string_view delimiters,
                      const std::vector<std::string>& names) {
  CsvLayout best{.delimiter = delimiters.front()};
  double best_score = 0;
  for (const char delimiter : delimiters) {
    const Sample sample = sample_records(lines, delimiter);
    if (sample.empty()) continue;
    const std::size_t titles = find_header(sample, names);
    const auto table = std::span(sample).subspan(titles);
    const CsvRecord& header = table.front();
    // The share of records that fit the header, where a title counts as half a misfit. A wrong
    // separator makes one column that always fits, so several columns weigh more, and a known name
    // more than anything.
    const auto fitting = static_cast<double>(std::ranges::count(table, width(header), width));
    const double share = 2 * fitting / static_cast<double>(2 * table.size() + titles);
    const double score =
        share * (width(header) > 1 ? 2.5 : 1) + (holds_name(header, names) ? 10 : 0);
    if (score <= best_score) continue;
    best_score = score;
    best = {delimiter, header.line, titles, has_index(table)};
  }
  return best;
}

}  // namespace polya
