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
  explicit Vocabulary(std::vector<std::string> words);

  std::size_t size() const;

  /// The word as people read it.
  const std::string& operator[](WordId word) const;

  std::optional<WordId> find(std::string_view word) const;

 private:
  struct Entries;
  std::shared_ptr<const Entries> entries_;
};

}  // namespace polya
