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
#include <cstdlib>

#include "corpus/read/table.hpp"
#include "corpus/unicode.hpp"

namespace polya {
namespace {

constexpr int kMaxDepth = 100;
constexpr std::size_t kPadding = 32;  // RapidJSON scans strings sixteen bytes at a time.
constexpr unsigned kFlags = rapidjson::kParseNanAndInfFlag | rapidjson::kParseNumbersAsStringsFlag |
                            rapidjson::kParseStopWhenDoneFlag;

/// Makes a row of one value: a cell for each member of an object, or else one cell called "text".
/// The capitalised methods are the ones that RapidJSON calls.
class RowBuilder : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, RowBuilder> {
 public:
  explicit RowBuilder(Row& row) : row_(row) {}

  std::string fault;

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
    if (row_.size() <= DocumentTable::kMaxColumns) return true;
    fault = fmt::format("An object has more than {} members.", DocumentTable::kMaxColumns);
    return false;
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
    if (++depth_ > kMaxDepth) fault = fmt::format("Values are nested over {} deep.", kMaxDepth);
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

/// Parses one value into `row`, and returns what is wrong with it, if anything.
template <unsigned kMoreFlags = 0, typename Input>
std::string parse_value(rapidjson::Reader& parser, Input& input, Row& row) {
  RowBuilder builder(row);
  const rapidjson::ParseResult result = parser.Parse<kFlags | kMoreFlags>(input, builder);
  if (!result.IsError()) return {};
  return builder.fault.empty() ? rapidjson::GetParseError_En(result.Code()) : builder.fault;
}

[[noreturn]] void refuse(const TextStream& stream, std::size_t line, std::string_view cause) {
  stream.fail_at(line, fmt::format("bad JSON. {} Mend it, so that the file is one object a line or "
                                   "one array of objects",
                                   cause));
}

/// Values that each lie within a line, which lets RapidJSON parse them in place.
class LineValues {
 public:
  explicit LineValues(TextStream& stream) : stream_(stream) {}

  bool next(Row& row) {
    if (*at_ == '\0') {
      std::string_view line;
      if (!stream_.next_filled_line(line)) return false;
      at_ = text_.assign(line).append(kPadding, '\0').data();
    }
    rapidjson::InsituStringStream input(at_);
    std::string fault = parse_value<rapidjson::kParseInsituFlag>(parser_, input, row);
    for (at_ += input.Tell(); *at_ != '\0' && is_blank(*at_);) ++at_;
    if (fault.empty() && *at_ != '\0' && *at_ != '{') fault = "Something follows the value.";
    if (!fault.empty()) refuse(stream_, stream_.line_number(), fault);
    return true;
  }

 private:
  TextStream& stream_;
  rapidjson::Reader parser_;
  std::string text_;
  char* at_ = text_.data();
};

/// A TextStream as RapidJSON reads one. It has no zero byte, so that marks its end.
class Characters {
 public:
  using Ch = char;

  explicit Characters(TextStream& stream) : stream_(stream), rest_(stream.next_piece()) {}

  char Peek() const { return rest_.empty() ? '\0' : rest_.front(); }
  char Take() {
    const char taken = Peek();
    if (rest_.size() > 1) {
      rest_.remove_prefix(1);
    } else {
      read_on();
    }
    return taken;
  }
  static std::size_t Tell() { return 0; }

  // Only parsing in place writes.
  static char* PutBegin() { std::abort(); }
  static void Put(char /*c*/) { std::abort(); }
  static std::size_t PutEnd(char* /*begin*/) { std::abort(); }

  void begin_value() { value_bytes_ = 0; }
  [[noreturn]] void fail(std::string_view cause) const {
    refuse(stream_, stream_.line_at(rest_), cause);
  }

 private:
  void read_on() {
    if (value_bytes_ > kMaxDocumentBytes) {
      fail(fmt::format("A document can be at most {} MB.", kMaxDocumentBytes >> 20));
    }
    rest_ = stream_.next_piece();
    value_bytes_ += rest_.size();
  }

  TextStream& stream_;
  std::string_view rest_;
  std::size_t value_bytes_ = 0;
};

/// The items of an array, or objects that span lines.
class SpreadValues {
 public:
  explicit SpreadValues(TextStream& stream) : input_(stream), in_array_(take('[') && !take(']')) {}

  bool next(Row& row) {
    if (!in_array_ && peek() == '\0') return false;
    input_.begin_value();
    if (const std::string fault = parse_value(parser_, input_, row); !fault.empty()) {
      input_.fail(fault);
    }
    if (in_array_ && !take(',')) {
      if (!take(']')) input_.fail("The array is cut off, or a comma is missing.");
      in_array_ = false;
      if (peek() != '\0') input_.fail("Something follows the array.");
    }
    return true;
  }

 private:
  char peek() {
    rapidjson::SkipWhitespace(input_);
    return input_.Peek();
  }

  bool take(char wanted) { return peek() == wanted && input_.Take() == wanted; }

  Characters input_;
  rapidjson::Reader parser_;
  bool in_array_;
};

/// Whether a file that starts so is an array, or has objects that span lines.
bool is_spread(std::string_view start) {
  start = trim(start);
  const std::string_view line = trim(start.substr(0, start.find('\n')));
  if (line.starts_with('{')) return line.ends_with('{') || line.ends_with(',');
  const bool lists_by_line =
      line.ends_with(']') && trim(start.substr(line.size())).starts_with('[');
  return line.starts_with('[') && !lists_by_line;
}

/// An object whose members are all missing is no document, as an empty row of a table is none.
template <typename Values>
RowReader rows_of(TextStream& stream) {
  return [values = std::make_shared<Values>(stream)](Row& row) {
    const auto missing = [](const Cell& cell) { return cell.value.empty(); };
    do {
      row.clear();
      if (!values->next(row)) return false;
    } while (row.size() > 1 && std::ranges::all_of(row, missing));
    return true;
  };
}

}  // namespace

Reader read_json(const Source& source) {
  TextStream& stream = source.stream;
  return read_table(source, is_spread(stream.unread()) ? rows_of<SpreadValues>(stream)
                                                       : rows_of<LineValues>(stream));
}

}  // namespace polya
