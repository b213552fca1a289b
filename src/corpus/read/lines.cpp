// Plain text, by the line or by the file, and MALLET's `name label text` lines.
#include <algorithm>
#include <utility>

#include "corpus/read/readers.hpp"
#include "corpus/unicode.hpp"

namespace polya {
namespace {

/// A blank line is an empty document, unless only blank lines follow it.
class LineReader {
 public:
  explicit LineReader(TextStream& stream) : stream_(stream) {}

  bool next(Record& record) {
    if (given_ == stream_.line_number()) {
      do {
        if (!stream_.next_line(line_)) return false;
      } while (trim(line_).empty());
    }
    if (++given_ == stream_.line_number()) record.text = line_;
    return true;
  }

 private:
  TextStream& stream_;
  std::string_view line_;
  std::size_t given_ = 0;
};

/// Tabs set a line's name and label apart if it has them, so that either may be empty.
std::string_view take_mallet_field(std::string_view& line, bool tabs) {
  if (!tabs) {
    std::string_view field = take_token(line);
    if (field.ends_with(',')) field.remove_suffix(1);
    return field;
  }
  const std::string_view field = line.substr(0, line.find('\t'));
  line.remove_prefix(field.size() + 1);
  return trim(field);
}

}  // namespace

Reader read_lines(const Source& source) { return make_reader<LineReader>(source.stream); }

Reader read_whole_file(const Source& source) {
  return [&stream = source.stream, done = false](Record& record) mutable {
    if (std::exchange(done, true)) return false;
    record.text = stream.rest();
    return true;
  };
}

Reader read_mallet(const Source& source) {
  return [lines = read_lines(source)](Record& record) {
    if (!lines(record)) return false;
    std::string_view line = record.text;
    const bool tabs = std::ranges::count(line, '\t') >= 2;
    record.id = take_mallet_field(line, tabs);
    record.fields.push_back({"label", std::string(take_mallet_field(line, tabs))});
    record.text.erase(0, record.text.size() - line.size());
    return true;
  };
}

}  // namespace polya
