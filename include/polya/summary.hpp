// A model's facts and topics as JSON text. docs/commands.md lists the keys.
#pragma once

#include <span>
#include <string>

#include "polya/model.hpp"
#include "polya/run.hpp"
#include "polya/topics.hpp"

namespace polya {

std::string info_json(const Model& model, const RunRecord& record = {});

/// An array with one object a topic. `stability` has one value a topic, or none.
std::string topics_json(const Model& model, const RankOptions& ranking = {}, bool intervals = false,
                        std::span<const double> stability = {});

}  // namespace polya
