// Making a changed file pass for a whole one.
#pragma once

#include <xxhash.h>

#include <string>

/// With its last eight bytes replaced by the checksum of the others.
inline std::string with_valid_checksum(std::string bytes) {
  bytes.resize(bytes.size() - sizeof(XXH64_hash_t));
  const XXH64_hash_t checksum = XXH3_64bits(bytes.data(), bytes.size());
  return bytes.append(reinterpret_cast<const char*>(&checksum), sizeof checksum);
}
