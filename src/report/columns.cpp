#include "report/columns.hpp"

#include <set>
#include <utility>

namespace polya {

void add_topic_columns(std::vector<std::string>& header, std::size_t topics) {
  for (std::size_t topic = 0; topic < topics; ++topic) {
    header.push_back("topic_" + std::to_string(topic));
  }
}

void add_metadata_columns(std::vector<std::string>& header, std::span<const std::string> names) {
  const std::set<std::string> reserved(header.begin(), header.end());
  std::set<std::string> taken = reserved;
  taken.insert(names.begin(), names.end());
  for (std::string name : names) {
    if (reserved.contains(name)) {
      while (!taken.insert(name).second) name.insert(0, "meta_");
    }
    header.push_back(std::move(name));
  }
}

}  // namespace polya
