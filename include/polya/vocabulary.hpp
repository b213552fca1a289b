// The words of a corpus or a model.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "polya/ids.hpp"

namespace polya {

/// An immutable list of distinct words. Copies share their storage.
class Vocabulary {
 public:
  Vocabulary();

  /// Throws InputError if a word is listed twice.
  explicit Vocabulary(std::vector<std::string> words);

  std::size_t size() const;

  /// The word as people read it.
  const std::string& operator[](WordId word) const;

  const std::vector<std::string>& words() const;

  /// Looks up an exact spelling. Encoder::find takes a word as a user would type it.
  std::optional<WordId> find(std::string_view word) const;

  bool operator==(const Vocabulary& other) const { return words() == other.words(); }

 private:
  struct Entries;
  std::shared_ptr<const Entries> entries_;
};

}  // namespace polya
