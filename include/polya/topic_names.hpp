// Names that people give to topics.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "polya/model.hpp"

namespace polya {

/// The topic's name; empty if it has none.
std::string topic_name(const Model& model, std::size_t topic);

/// Throws InputError unless the model has this topic.
void check_topic(const Model& model, std::size_t topic);

/// From "3" or "topic_3", or from a topic's name. Throws InputError if it is none of the model's.
std::size_t parse_topic(const Model& model, std::string_view text);

/// One name a topic: the model's own, except where the file has another, or an empty one. The file
/// is a table with the columns topic and name, as the report saves it, in UTF-8 unless `encoding`
/// names another.
std::vector<std::string> read_topic_names(const Model& model, const std::filesystem::path& file,
                                          const std::string& encoding = "");

}  // namespace polya
