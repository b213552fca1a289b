// JSON Lines and JSON arrays.
#if defined(__SSE2__)
#define RAPIDJSON_SSE2
#endif

#include <fmt/core.h>
#include <rapidjson/error/en.h>
#include <rapidjson/reader.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <algorithm>

#include "corpus/read/table.hpp"
#include "corpus/unicode.hpp"

namespace polya {
namespace {

constexpr std::size_t kMaxArrayBytes = 1024 << 20;
constexpr int kMaxDepth = 100;
constexpr std::size_t kPadding = 32;  // RapidJSON scans strings sixteen bytes at a time.
constexpr unsigned kFlags = rapidjson::kParseInsituFlag | rapidjson::kParseNanAndInfFlag |
                            rapidjson::kParseNumbersAsStringsFlag |
                            rapidjson::kParseStopWhenDoneFlag;

/// Makes a row of one value: a cell for each member of an object, or else one cell called "text".
/// The capitalised methods are the ones that RapidJSON calls.
class RowBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, RowBuilder> {
 public:
  explicit RowBuilder(Row& row) : row_(row) {}

  std::string_view fault;

  bool Null() { return nested() ? writer_.Null() : set(""); }
  bool Bool(bool value) { return nested() ? writer_.Bool(value) : set(value ? "true" : "false"); }

  bool RawNumber(const char* digits, unsigned size, bool /*copy*/) {
    const std::string_view number(digits, size);
    if (number.ends_with("NaN")) return Null();
    return nested() ? writer_.RawValue(digits, size, rapidjson::kNumberType) : set(number);
  }

  bool String(const char* text, unsigned size, bool /*copy*/) {
    if (!is_whole({text, size})) return false;
    if (!nested()) return set({text, size});
    cell().listed.append(text, size).push_back(' ');
    return writer_.String(text, size);
  }

  bool Key(const char* name, unsigned size, bool /*copy*/) {
    if (!is_whole({name, size})) return false;
    if (nested()) return writer_.Key(name, size);
    row_.push_back({.name = {name, size}});
    return true;
  }

  bool StartObject() {
    if (!nested() && row_.empty()) return true;
    return descend(Cell::Shape::kObject) && writer_.StartObject();
  }
  bool EndObject(unsigned /*members*/) { return !nested() || (writer_.EndObject() && ascend()); }
  bool StartArray() { return descend(Cell::Shape::kList) && writer_.StartArray(); }
  bool EndArray(unsigned /*items*/) { return writer_.EndArray() && ascend(); }

 private:
  bool nested() const { return depth_ > 0; }

  Cell& cell() { return row_.empty() ? row_.emplace_back(Cell{.name = "text"}) : row_.back(); }

  bool set(std::string_view value) {
    cell().value = value;
    return true;
  }

  /// The file is UTF-8, but an escape can still spell half of a surrogate pair.
  bool is_whole(std::string_view text) {
    if (text.find('\xED') == std::string::npos || is_utf8(text)) return true;
    fault = "A string holds half of a surrogate pair.";
    return false;
  }

  bool descend(Cell::Shape shape) {
    cell().shape = std::max(cell().shape, shape);
    if (++depth_ > kMaxDepth) fault = "Values are nested more than 100 deep.";
    return fault.empty();
  }

  bool ascend() {
    if (--depth_ > 0) return true;
    set({json_.GetString(), json_.GetSize()});
    json_.Clear();
    writer_.Reset(json_);
    return true;
  }

  Row& row_;
  int depth_ = 0;  // Within the current cell.
  rapidjson::StringBuffer json_;
  rapidjson::Writer<rapidjson::StringBuffer> writer_{json_};
};

/// Reads a line at a time, unless the file is an array or has objects that span lines.
class JsonRows {
 public:
  explicit JsonRows(TextStream& stream) : stream_(stream) {
    const std::string_view start = trim(stream.unread());
    const std::string_view line = trim(start.substr(0, start.find('\n')));
    const bool lists_by_line =
        line.ends_with(']') && trim(start.substr(line.size())).starts_with('[');
    in_array_ = line.starts_with('[') && !lists_by_line;
    whole_ = in_array_ || line == "{";
    if (!whole_) return;
    text_ = stream.rest(kMaxArrayBytes, "save it as JSON Lines, which has no such limit");
    start_at(1);
    // Parsing rewrites the text in place, so its lines are found beforehand.
    for (auto at = text_.find('\n'); at != std::string::npos; at = text_.find('\n', at + 1)) {
      line_ends_.push_back(at);
    }
    if (in_array_) take('[');
    if (in_array_ && take(']')) in_array_ = false;
  }

  bool next(Row& row) {
    const auto missing = [](const Cell& cell) { return cell.value.empty(); };
    do {
      row.clear();
      if (!next_value(row)) return false;
    } while (row.size() > 1 && std::ranges::all_of(row, missing));
    return true;
  }

 private:
  void start_at(std::size_t line) {
    text_.append(kPadding, '\0');
    at_ = 0;
    line_ = line;
  }

  char peek() {
    while (text_[at_] != '\0' && is_blank(text_[at_])) ++at_;
    return text_[at_];
  }

  bool take(char wanted) {
    if (peek() != wanted) return false;
    ++at_;
    return true;
  }

  bool next_value(Row& row) {
    if (!in_array_ && (text_.empty() || peek() == '\0')) {
      std::string_view line;
      if (whole_ || !stream_.next_filled_line(line)) return false;
      text_ = line;
      start_at(stream_.line_number());
    }
    RowBuilder builder(row);
    rapidjson::InsituStringStream input(&text_[at_]);
    const rapidjson::ParseResult result = parser_.Parse<kFlags>(input, builder);
    if (result.IsError()) {
      at_ += result.Offset();
      fail(builder.fault.empty() ? rapidjson::GetParseError_En(result.Code()) : builder.fault);
    }
    at_ += input.Tell();
    if (in_array_ && !take(',')) {
      if (!take(']')) fail("The array is cut off, or a comma is missing.");
      in_array_ = false;
      if (peek() != '\0') fail("Something follows the array.");
    }
    if (!whole_ && peek() != '\0' && peek() != '{') fail("Something follows the value.");
    return true;
  }

  [[noreturn]] void fail(std::string_view cause) const {
    const auto lines_before = std::ranges::lower_bound(line_ends_, at_) - line_ends_.begin();
    stream_.fail_at(
        line_ + lines_before,
        fmt::format("bad JSON. {} Mend it, so that the file is one object a line or one "
                    "array of objects",
                    cause));
  }

  TextStream& stream_;
  rapidjson::Reader parser_;
  std::string text_;
  std::size_t at_ = 0;
  std::size_t line_ = 0;  // Where text_ starts.
  std::vector<std::size_t> line_ends_;
  bool whole_ = false;
  bool in_array_ = false;
};

}  // namespace

Reader read_json(const Source& source) {
  const auto rows = std::make_shared<JsonRows>(source.stream);
  return read_table(source, [rows](Row& row) { return rows->next(row); });
}

}  // namespace polya
