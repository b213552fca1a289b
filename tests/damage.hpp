// Damaging a stored file in every place.
#pragma once

#include <functional>

#include "catch.hpp"
#include "checksum.hpp"
#include "scratch_folder.hpp"

/// `opens` reads and uses the file, and returns false if it is refused.
inline void check_damage_is_refused(const std::filesystem::path& file,
                                    const std::function<bool()>& opens) {
  const std::string whole = bytes_of(file);
  for (std::size_t at = 0; at < whole.size(); ++at) {
    CAPTURE(file, at);
    put_bytes(file, whole.substr(0, at));
    REQUIRE_FALSE(opens());
    std::string flipped = whole;
    flipped[at] = static_cast<char>(~flipped[at]);
    put_bytes(file, flipped);
    REQUIRE_FALSE(opens());
    // Under a valid checksum, the file is refused or else is sound.
    put_bytes(file, with_valid_checksum(flipped));
    REQUIRE_NOTHROW(opens());
  }
  put_bytes(file, with_valid_checksum(whole));
  CHECK(opens());
}
