#include "report/table_writer.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>
#include <ostream>

#include "corpus/unicode.hpp"
#include "polya/error.hpp"
#include "polya/interrupt.hpp"
#include "report/terminal.hpp"

namespace polya {
namespace {

constexpr std::size_t kBufferBytes = 1 << 16;
constexpr std::size_t kNumbersPerWorker = 1 << 15;

/// Whether a spreadsheet would take the text for a formula.
bool looks_like_formula(std::string_view text) {
  if (text.find_first_of("=+-@\t\r") != 0) return false;
  if (text[0] != '+' && text[0] != '-') return true;
  const std::string_view digits = text.substr(1);
  if (digits.find_first_of(".0123456789") != 0) return true;
  double value = 0;
  const char* const end = digits.data() + digits.size();
  return std::from_chars(digits.data(), end, value).ptr != end;
}

/// RFC 4180, which readers of TSV follow too. Some spreadsheets split CSV at ; or a tab.
std::string quoted_if_needed(std::string text, TableFormat format) {
  const char* const special = format == TableFormat::kCsv ? ",;\t\"\r\n" : "\t\"\r\n";
  if (text.find_first_of(special) == std::string::npos) return text;
  std::string result = "\"";
  for (const char byte : text) result.append(byte == '"' ? 2 : 1, byte);
  return result + '"';
}

}  // namespace

TableFormat parse_table_format(std::string_view name) {
  const std::string lower = fold(name);
  if (lower == "csv") return TableFormat::kCsv;
  if (lower == "tsv") return TableFormat::kTsv;
  if (lower == "json") return TableFormat::kJson;
  throw InputError(fmt::format("tables are written as csv, tsv or json, not as '{}'", name));
}

TableFormat table_format_of(const std::filesystem::path& file) {
  const std::string extension = fold(file.extension().string());
  return extension == ".tsv" || extension == ".json" ? parse_table_format(extension.substr(1))
                                                     : TableFormat::kCsv;
}

std::string json_string(std::string_view text) { return json_text(text); }

std::string json_text(const nlohmann::ordered_json& json) {
  return json.dump(2, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

TableWriter::TableWriter(std::ostream& out, const std::vector<std::string>& columns,
                         TableOptions options, int threads)
    : out_(out), options_(options), workers_(threads) {
  if (options_.format == TableFormat::kJson) {
    for (const std::string& name : columns) {
      prefixes_.push_back((prefixes_.empty() ? "\n{" : ",") + json_string(name) + ':');
    }
    buffer_ = "[";
    return;
  }
  prefixes_.assign(columns.size(), options_.format == TableFormat::kCsv ? "," : "\t");
  prefixes_.at(0).clear();
  for (const std::string& name : columns) text(name);
}

TableWriter& TableWriter::text(std::string_view value) {
  const std::string shown = options_.for_terminal ? printable(value) : "";
  if (options_.for_terminal) value = shown;
  if (options_.format == TableFormat::kJson) return cell(json_string(value));
  std::string guarded = !options_.raw && looks_like_formula(value) ? "'" : "";
  return cell(quoted_if_needed(std::move(guarded += value), options_.format));
}

std::string_view TableWriter::spell(double value, std::span<char, 32> digits) const {
  if (!std::isfinite(value)) return options_.format == TableFormat::kJson ? "null" : "";
  return {digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), value)};
}

TableWriter& TableWriter::number(double value) {
  std::array<char, 32> digits{};
  return cell(spell(value, digits));
}

// The first and the last may start or end a row, so only those between them wait.
TableWriter& TableWriter::numbers(std::span<const double> values) {
  if (values.size() <= 2) {
    for (const double value : values) number(value);
    return *this;
  }
  number(values.front());
  runs_.push_back({buffer_.size(), column_, waiting_.size(), values.size() - 2});
  waiting_.insert(waiting_.end(), values.begin() + 1, values.end() - 1);
  column_ += values.size() - 2;
  return number(values.back());
}

/// Each run from `first` to before `last`, after the part of the buffer that leads up to it.
std::string TableWriter::spell_runs(std::size_t first, std::size_t last) const {
  std::string text;
  std::array<char, 32> digits{};
  std::size_t done = first == 0 ? 0 : runs_[first - 1].place;
  for (const Run& run : std::span(runs_).subspan(first, last - first)) {
    text.append(buffer_, done, run.place - done);
    done = run.place;
    for (std::size_t i = 0; i < run.size; ++i) {
      text.append(prefixes_[run.column + i]).append(spell(waiting_[run.begin + i], digits));
    }
  }
  return text;
}

TableWriter& TableWriter::cell(std::string_view encoded) {
  const bool json = options_.format == TableFormat::kJson;
  if (json && column_ == 0 && has_rows_) buffer_ += ',';
  buffer_ += prefixes_[column_];
  buffer_ += encoded;
  if (++column_ == prefixes_.size()) {
    buffer_ += json ? '}' : '\n';
    column_ = 0;
    has_rows_ = true;
    const auto workers = static_cast<std::size_t>(workers_.size());
    if (buffer_.size() >= kBufferBytes * workers || waiting_.size() >= kNumbersPerWorker * workers)
      flush();
  }
  return *this;
}

void TableWriter::finish() {
  if (options_.format == TableFormat::kJson) buffer_ += "\n]\n";
  flush();
}

void TableWriter::flush() {
  check_interrupt();
  std::vector<std::string> parts(std::min<std::size_t>(workers_.size(), runs_.size()));
  workers_.for_each(parts.size(), [&](std::size_t part, int) {
    parts[part] =
        spell_runs(runs_.size() * part / parts.size(), runs_.size() * (part + 1) / parts.size());
  });
  for (const std::string& part : parts) out_ << part;
  out_ << std::string_view(buffer_).substr(runs_.empty() ? 0 : runs_.back().place);
  if (!out_) throw FileError("the table could not be written");
  runs_.clear();
  waiting_.clear();
  buffer_.clear();
}

}  // namespace polya
