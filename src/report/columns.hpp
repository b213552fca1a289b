// The names of the columns of exported tables.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace polya {

/// Appends topic_0, topic_1 and so on.
void add_topic_columns(std::vector<std::string>& header, std::size_t topics);

/// Appends metadata names. One that `header` already has gets the prefix meta_, as often as needed.
void add_metadata_columns(std::vector<std::string>& header, std::span<const std::string> names);

}  // namespace polya
