// What the count formats share, and those with one document a line: LDA-C and SVMlight.
#include "corpus/read/counts.hpp"

#include <fmt/core.h>
#include <tsl/robin_set.h>

#include <algorithm>
#include <cmath>

#include "corpus/unicode.hpp"
#include "support/parse_number.hpp"

namespace polya {
namespace {

[[noreturn]] void fail_to_parse(const Source& source, std::string_view what,
                                std::string_view text) {
  source.stream.fail(fmt::format("expected {} but found '{}'; check the line and --format", what,
                                 opening(text, 40)));
}

void parse_pairs(const Source& source, std::string_view pairs, std::uint64_t first,
                 Record& record) {
  for (auto pair = take_token(pairs); !pair.empty(); pair = take_token(pairs)) {
    if (pair.starts_with("qid:")) continue;
    const std::size_t colon = pair.find(':');
    if (colon == std::string::npos) fail_to_parse(source, "word:count", pair);
    record.counts.push_back({word_at(source, parse_whole(source, pair.substr(0, colon)), first),
                             parse_count(source, pair.substr(colon + 1))});
  }
}

}  // namespace

std::string count_fault(double count) {
  if (count >= 0 && count <= kMaxCount && count == std::floor(count)) return {};
  return fmt::format(
      "a count must be a whole number from 0 to {}, not {}; LDA needs raw counts, not weights such "
      "as tf-idf",
      static_cast<int>(kMaxCount), count);
}

std::uint64_t parse_whole(const Source& source, std::string_view text) {
  const auto number = parse_number<std::uint64_t>(text);
  if (!number) fail_to_parse(source, "a whole number", text);
  return *number;
}

double parse_count(const Source& source, std::string_view text) {
  std::optional<double> count = parse_number<std::uint32_t>(text);  // Usual, and quicker.
  if (!count) count = parse_number<double>(text);
  if (!count) fail_to_parse(source, "a count", text);
  if (const std::string fault = count_fault(*count); !fault.empty()) source.stream.fail(fault);
  return *count;
}

WordId word_at(const Source& source, std::uint64_t number, std::uint64_t first) {
  const std::size_t words = source.input.vocabulary.size();
  if (number < first) {
    source.stream.fail(
        "this format numbers words from 1; write the file again that way (in scikit-learn, with "
        "zero_based=False)");
  }
  if (number - first >= words) {
    source.stream.fail(fmt::format(
        "there is no word {} in a vocabulary of {}; check --vocab and --format", number, words));
  }
  return static_cast<WordId>(number - first);
}

Vocabulary read_vocab_file(const std::filesystem::path& file, const std::string& encoding) {
  TextStream stream(file, encoding);
  std::vector<std::string> words;
  tsl::robin_set<std::string> listed;
  const auto add = [&](std::string word) {
    while (word.empty() || !listed.insert(word).second) word += fmt::format("#{}", words.size());
    words.push_back(std::move(word));
  };
  for (std::string_view line; stream.next_filled_line(line);) {
    while (words.size() + 1 < stream.line_number()) add("");
    add(std::string(line));
  }
  return Vocabulary(std::move(words));
}

bool looks_like_counts(std::string_view start) {
  if (fold(start.substr(0, 14)) == "%%matrixmarket") return true;
  std::size_t lines = 0;
  std::size_t pairs = 0;
  while (!start.empty() && lines < 20) {
    std::string_view line = start.substr(0, start.find('\n'));
    start.remove_prefix(std::min(start.size(), line.size() + 1));
    line = trim(line.substr(0, line.find('#')));
    if (line.find_first_not_of("0123456789 \t:.,+-eEqid") != std::string::npos) return false;
    if (std::ranges::any_of(line, is_digit)) ++lines;
    pairs += std::ranges::count(line, ':');
  }
  return lines >= 3 || pairs >= 3;
}

Reader read_ldac(const Source& source) {
  return [source](Record& record) {
    std::string_view line;
    if (!source.stream.next_filled_line(line)) return false;
    const std::uint64_t declared = parse_whole(source, take_token(line));
    parse_pairs(source, line, 0, record);
    if (declared != record.counts.size()) {
      source.stream.fail(fmt::format(
          "the line declares {} words but has {}; check --format, and that the file is not cut off",
          declared, record.counts.size()));
    }
    return true;
  };
}

Reader read_svmlight(const Source& source) {
  return [source](Record& record) {
    std::string_view line;
    do {
      if (!source.stream.next_filled_line(line)) return false;
      line = line.substr(0, line.find('#'));
    } while (line.empty());
    std::string_view pairs = line;
    const std::string_view label = take_token(pairs);
    const bool labelled = label.find(':') == std::string::npos;
    record.fields.push_back({"label", labelled ? std::string(label) : ""});
    parse_pairs(source, labelled ? pairs : line, 1, record);
    return true;
  };
}

}  // namespace polya
