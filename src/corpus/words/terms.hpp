// Terms: the words of a text before stop lists, stems and pruning have had their say.
#pragma once

#include <tsl/robin_map.h>

#include <cstdint>
#include <deque>
#include <optional>
#include <string>
#include <string_view>

#include "polya/random.hpp"

namespace polya {

/// Threads hand these out as they meet words, so no result may depend on their order.
using TermId = std::uint32_t;

// What stands between words. No phrase reaches across one of these.
inline constexpr TermId kPunctuationTerm = 0;
inline constexpr TermId kNumberTerm = 1;
inline constexpr TermId kAddressTerm = 2;
inline constexpr TermId kNoiseTerm = 3;
inline constexpr TermId kFirstWord = 4;

/// The bytes [begin, end) of a text.
struct Place {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  std::string_view in(std::string_view text) const { return text.substr(begin, end - begin); }
};

inline std::uint64_t pack(std::uint32_t a, std::uint32_t b) { return std::uint64_t{a} << 32 | b; }

/// Hashes what pack() makes. Under the standard hash only the second number would count.
struct PairHash {
  std::size_t operator()(std::uint64_t pair) const { return Rng(pair)(); }
};

/// Numbers distinct strings in the order they come.
class StringTable {
 public:
  /// The first `reserved` numbers belong to no string.
  explicit StringTable(std::uint32_t reserved = 0) : strings_(reserved) {}
  StringTable(StringTable&&) = default;
  StringTable& operator=(StringTable&&) = default;

  std::uint32_t size() const { return static_cast<std::uint32_t>(strings_.size()); }
  const std::string& operator[](std::uint32_t number) const { return strings_[number]; }

  std::optional<std::uint32_t> find(std::string_view text) const {
    const auto found = numbers_.find(text);
    return found == numbers_.end() ? std::nullopt : std::optional(found->second);
  }

  std::uint32_t add(std::string_view text) {
    if (const auto known = find(text)) return *known;
    const std::uint32_t number = size();
    numbers_.emplace(strings_.emplace_back(text), number);
    return number;
  }

 private:
  std::deque<std::string> strings_;  // Never moves them, so the views stay good.
  tsl::robin_map<std::string_view, std::uint32_t, std::hash<std::string_view>, std::equal_to<>,
                 std::allocator<std::pair<std::string_view, std::uint32_t>>, /*StoreHash=*/true>
      numbers_;
};

}  // namespace polya
