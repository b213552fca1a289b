#include "corpus/read/formats.hpp"

#include <fmt/core.h>

#include <array>

#include "corpus/unicode.hpp"
#include "polya/error.hpp"

namespace polya {
namespace {

constexpr std::array kFormats{
    Format{"text", InputKind::kText, read_lines, ""},
    Format{"csv", InputKind::kText, read_csv, ".csv"},
    Format{"tsv", InputKind::kText, read_tsv, ".tsv .tab"},
    Format{"jsonl", InputKind::kText, read_json, ".jsonl .ndjson"},
    Format{"json", InputKind::kText, read_json, ".json"},
    Format{"tokens", InputKind::kTokens, read_lines, ""},
    Format{"mallet", InputKind::kText, read_mallet, ""},
    Format{"uci", InputKind::kCounts, read_uci, ".uci"},
    Format{"ldac", InputKind::kCounts, read_ldac, ".ldac .lda-c"},
    Format{"mm", InputKind::kCounts, read_matrix_market, ".mm .mtx"},
    Format{"svmlight", InputKind::kCounts, read_svmlight, ".svmlight .libsvm .svm"},
};

}  // namespace

const Format& format_called(std::string_view name) {
  std::string names;
  for (const Format& format : kFormats) {
    if (format.name == fold(name)) return format;
    names += fmt::format("{}{}", names.empty() ? "" : ", ", format.name);
  }
  throw InputError(fmt::format("unknown format '{}'; the formats are {}", name, names));
}

const Format& format_of(const std::filesystem::path& file) {
  const std::string name = unpacked_name(file);
  for (const Format& format : kFormats) {
    std::string_view endings = format.endings;
    for (auto ending = take_token(endings); !ending.empty(); ending = take_token(endings)) {
      if (name.ends_with(ending)) return format;
    }
  }
  return name.starts_with("docword.") ? format_called("uci") : kFormats.front();
}

}  // namespace polya
