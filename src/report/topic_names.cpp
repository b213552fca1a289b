#include "polya/topic_names.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "corpus/unicode.hpp"
#include "polya/error.hpp"
#include "polya/input.hpp"
#include "support/parse_number.hpp"

namespace polya {
namespace {

/// Takes off the ' that keeps a spreadsheet from running a cell.
std::string unguarded(std::string_view cell) {
  const bool guarded = cell.starts_with('\'') && cell.find_first_of("=+-@") == 1;
  return std::string(trim(cell.substr(guarded ? 1 : 0)));
}

}  // namespace

std::string topic_name(const Model& model, std::size_t topic) {
  return model.topic_names.empty() ? "" : model.topic_names[topic];
}

void check_topic(const Model& model, std::size_t topic) {
  if (topic < model.topics()) return;
  throw InputError(
      fmt::format("there is no topic {}; topics go from 0 to {}", topic, model.topics() - 1));
}

std::size_t parse_topic(const Model& model, std::string_view text) {
  constexpr std::string_view kPrefix = "topic_";
  std::string_view digits = text.substr(text.starts_with(kPrefix) ? kPrefix.size() : 0);
  if (digits.ends_with(".0")) digits.remove_suffix(2);  // As a data frame may write it.
  if (const auto topic = parse_number<std::size_t>(digits)) {
    check_topic(model, *topic);
    return *topic;
  }
  const std::vector<std::string>& names = model.topic_names;
  if (text.empty() || std::ranges::count(names, text) != 1) {
    throw InputError(fmt::format("'{}' is neither a number from 0 to {} nor the name of one topic",
                                 text, model.topics() - 1));
  }
  return std::ranges::find(names, text) - names.begin();
}

std::vector<std::string> read_topic_names(const Model& model, const std::filesystem::path& file,
                                          const std::string& encoding) {
  std::vector<std::string> names = model.topic_names;
  names.resize(model.topics());
  std::vector<bool> listed(model.topics());
  const auto input = open_files({file}, {.text_columns = {"name"}, .encoding = encoding});
  for (Record record; input->next(record); record = {}) {
    try {
      const auto field = std::ranges::find(
          record.fields, "topic", [](const Field& candidate) { return fold(candidate.name); });
      if (field == record.fields.end()) {
        throw InputError(
            fmt::format("the name '{}' has no value in the column topic", record.text));
      }
      const std::size_t topic = parse_topic(model, trim(field->value));
      if (listed[topic]) throw InputError(fmt::format("topic {} is listed twice", topic));
      listed[topic] = true;
      names[topic] = unguarded(record.text);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", file.string(), error.what()));
    }
  }
  if (std::ranges::count(listed, true) == 0) {
    throw InputError(
        fmt::format("{} lists no topic; it needs the columns topic and name", file.string()));
  }
  return names;
}

}  // namespace polya
