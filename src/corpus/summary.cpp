#include "corpus/summary.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace polya {
namespace {

std::string grouped(std::uint64_t number) { return fmt::format("{}", fmt::group_digits(number)); }

std::string counted(std::uint64_t number, std::string_view thing) {
  return fmt::format("{} {}{}", grouped(number), thing, number == 1 ? "" : "s");
}

}  // namespace

std::size_t count_repeats(std::vector<std::uint64_t> hashes) {
  std::erase(hashes, 0);
  std::ranges::sort(hashes);
  return hashes.end() - std::unique(hashes.begin(), hashes.end());
}

std::string describe_drops(std::span<const Dropped> dropped) {
  std::string text;
  for (const auto& [reason, tokens] : dropped) {
    text += fmt::format("{}{} {}", text.empty() ? "" : "; ", grouped(tokens), reason);
  }
  return text;
}

void measure(const Corpus& corpus, LoadSummary& summary) {
  const std::vector<std::uint64_t>& offsets = corpus.documents.offsets;
  summary.documents = corpus.documents.size();
  summary.sources = corpus.table.sources();
  summary.tokens = offsets.back();
  summary.words = corpus.vocabulary.size();
  summary.held_out = corpus.held_out.size();
  for (std::size_t row = 0; row < summary.documents; ++row) {
    if (offsets[row] == offsets[row + 1]) ++summary.empty;
  }
}

std::vector<std::string> describe(const LoadSummary& summary) {
  std::vector<std::string> lines = summary.notes;
  std::string documents = counted(summary.sources, "document");
  if (summary.documents != summary.sources)
    documents += " in " + counted(summary.documents, "passage");
  lines.push_back(fmt::format("{}, {}, a vocabulary of {}", documents,
                              counted(summary.tokens, "token"), counted(summary.words, "word")));
  lines.push_back(
      fmt::format("{}, {} left with no word{}", counted(summary.duplicates, "exact duplicate"),
                  counted(summary.empty, "document"),
                  summary.duplicates + summary.empty > 0 ? " (all keep their rows)" : ""));
  if (!summary.dropped.empty()) lines.push_back("dropped " + describe_drops(summary.dropped));
  if (summary.held_out > 0) lines.push_back("held out " + counted(summary.held_out, "document"));
  return lines;
}

}  // namespace polya
