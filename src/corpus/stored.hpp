// The stored form of what both a corpus and a model hold.
#pragma once

#include <string>
#include <vector>

#include "polya/text_settings.hpp"
#include "polya/vocabulary.hpp"
#include "support/archive.hpp"

namespace polya {

/// They refuse the file unless the text is UTF-8.
std::string read_text(ArchiveReader& archive);
std::vector<std::string> read_texts(ArchiveReader& archive);

void write_vocabulary(ArchiveWriter& archive, const Vocabulary& vocabulary);
Vocabulary read_vocabulary(ArchiveReader& archive);

void write_text_settings(ArchiveWriter& archive, const TextSettings& text);
TextSettings read_text_settings(ArchiveReader& archive);

}  // namespace polya
