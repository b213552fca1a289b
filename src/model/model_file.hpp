// The stored form of a model, for the files that hold one.
#pragma once

#include "polya/model.hpp"
#include "support/archive.hpp"

namespace polya {

void write_model(ArchiveWriter& out, const Model& model);

/// Refuses the file unless the model is valid.
Model read_model(ArchiveReader& in);

}  // namespace polya
