// What looks like words to a word splitter but is not: addresses, markup and encoded data.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "corpus/words/terms.hpp"

namespace polya {

struct Debris {
  TermId kind = kNoiseTerm;  ///< kAddressTerm or kNoiseTerm.
  std::size_t begin = 0;
  std::size_t end = 0;
};

/// The first debris in a run of characters without white space.
std::optional<Debris> find_debris(std::string_view chunk);

/// Whether a whole line is debris: uuencoded data, or the "... wrote:" above a quoted message.
bool is_boilerplate(std::string_view line);

/// Whether a folded word is a number with at most a short ending: 42, 3rd, 1990s, but not 3d.
bool is_number(std::string_view word);

}  // namespace polya
