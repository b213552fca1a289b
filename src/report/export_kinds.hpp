// What `export` can write, for both front ends.
#pragma once

#include <functional>
#include <iosfwd>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "polya/export.hpp"
#include "polya/shares.hpp"

namespace polya {

/// One export. The documents are asked for only if it needs them.
struct ExportJob {
  const Model& model;
  std::function<const Corpus&()> corpus;
  std::function<std::span<const TopicId>()> assignments;
  ExportOptions options;
  ShareOptions grouping;

  std::vector<std::string> warnings;  ///< Filled by writing.
  Period period = Period::kValue;     ///< Likewise: how shares were grouped.
};

struct ExportKind {
  std::string_view name;
  std::string_view summary;
  void (*write)(std::ostream&, ExportJob&);
  std::vector<std::string_view> options;  ///< Those of the command line that apply to it.
};

const std::vector<ExportKind>& export_kinds();

/// Null if there is none.
const ExportKind* find_export_kind(std::string_view name);

std::vector<std::string> export_names();

}  // namespace polya
