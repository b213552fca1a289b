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
                         TableOptions options)
    : out_(out), options_(options) {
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

TableWriter& TableWriter::number(double value) {
  if (!std::isfinite(value)) return cell(options_.format == TableFormat::kJson ? "null" : "");
  std::array<char, 32> digits{};
  return cell({digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), value)});
}

TableWriter& TableWriter::numbers(std::span<const double> values) {
  for (const double value : values) number(value);
  return *this;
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
    if (buffer_.size() >= kBufferBytes) flush();
  }
  return *this;
}

void TableWriter::finish() {
  if (options_.format == TableFormat::kJson) buffer_ += "\n]\n";
  flush();
}

void TableWriter::flush() {
  check_interrupt();
  if (!(out_ << buffer_)) throw FileError("the table could not be written");
  buffer_.clear();
}

}  // namespace polya
