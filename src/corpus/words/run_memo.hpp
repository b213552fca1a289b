// The terms of the runs of characters that a tokenizer has seen. Looking a run up is most of the
// cost of reading text, and most of that is waiting for memory, so this table is its own: unlike a
// library's, it can fetch a slot ahead of time.
#pragma once

#include <xxhash.h>

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "corpus/unicode.hpp"
#include "corpus/words/terms.hpp"

namespace polya {

/// A short run's own bytes, padded with zeros, or a longer one's hash with its last byte set.
struct RunKey {
  std::uint64_t low = 0;
  std::uint64_t high = 0;

  bool operator==(const RunKey&) const = default;
};

/// Makes the key of the run that starts `text`, and returns its length. It has no branch on a short
/// run's length, which would be mispredicted about once a word.
inline std::size_t read_run(std::string_view text, RunKey& key) {
  static_assert(std::endian::native == std::endian::little);
  // A mask of the bytes before the first that is a space or less; all ones if there is none.
  const auto before_blank = [](std::uint64_t eight) {
    const std::uint64_t blank = (eight - 0x2121212121212121) & ~eight & 0x8080808080808080;
    return ((blank & -blank) >> 7) - 1;
  };
  std::array<char, sizeof(RunKey)> padded{};
  const char* bytes = text.data();
  if (text.size() < padded.size()) {
    text.copy(padded.data(), text.size());
    bytes = padded.data();
  }
  std::uint64_t first = 0;
  std::uint64_t second = 0;
  std::memcpy(&first, bytes, sizeof(first));
  std::memcpy(&second, bytes + sizeof(first), sizeof(second));
  const std::uint64_t low = before_blank(first);
  const std::uint64_t high = before_blank(second) & -(low >> 63);
  key = {first & low, second & high};
  std::size_t size = (std::countr_one(low) + std::countr_one(high)) / 8;
  if (size < sizeof(RunKey)) return size;
  while (size < text.size() && !is_blank(text[size])) ++size;
  const XXH128_hash_t hash = XXH3_128bits(text.data(), size);
  key = {hash.low64, hash.high64 | (std::uint64_t{1} << 63)};
  return size;
}

class RunMemo {
 public:
  static constexpr std::size_t kLongestRun = 64;  ///< In bytes. Longer runs seldom come again.

  /// A term and its place in the run.
  struct Item {
    TermId term = 0;
    std::uint8_t begin = 0;
    std::uint8_t end = 0;
    std::uint8_t count = 1;  ///< In a slot, any other count makes `term` an offset into the pool.
  };

  // Unless it is inlined, GCC takes this for a call without effect and drops it.
  [[gnu::always_inline]] void prefetch(const RunKey& key) const {
    __builtin_prefetch(&slots_[home(key)]);
  }

  std::optional<std::span<const Item>> find(const RunKey& key) const {
    const Slot& slot = slots_[place(key)];
    return slot.key == key ? std::optional(items(slot)) : std::nullopt;
  }

  void add(const RunKey& key, std::span<const Item> terms) {
    if (size_ == kMaxRuns) return;
    if (2 * size_ == slots_.size()) grow();
    Slot& slot = slots_[place(key)];
    if (slot.key == key) return;
    const Item pooled{.term = static_cast<TermId>(pool_.size()),
                      .count = static_cast<std::uint8_t>(terms.size())};
    slot = {key, terms.size() == 1 ? terms.front() : pooled};
    if (terms.size() > 1) pool_.insert(pool_.end(), terms.begin(), terms.end());
    ++size_;
  }

  /// Adds all of `other`, and empties it.
  void take_from(RunMemo& other) {
    for (const Slot& slot : other.slots_) {
      if (slot.key != RunKey{}) add(slot.key, other.items(slot));
    }
    other = {};
  }

 private:
  static constexpr std::size_t kMaxRuns = 1 << 19;

  struct Slot {
    RunKey key;  // No run has the key of all zeros.
    Item item;
  };

  std::size_t home(const RunKey& key) const {
    const auto product =
        static_cast<__uint128_t>(key.low ^ 0x9E3779B97F4A7C15) * (key.high ^ 0xBF58476D1CE4E5B9);
    return static_cast<std::size_t>(product ^ (product >> 64)) & mask_;
  }

  /// The slot that holds `key`, or the empty one where it would go.
  std::size_t place(const RunKey& key) const {
    std::size_t at = home(key);
    while (slots_[at].key != key && slots_[at].key != RunKey{}) at = (at + 1) & mask_;
    return at;
  }

  std::span<const Item> items(const Slot& slot) const {
    return {slot.item.count == 1 ? &slot.item : pool_.data() + slot.item.term, slot.item.count};
  }

  void grow() {
    mask_ = 2 * mask_ + 1;
    for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(mask_ + 1))) {
      if (slot.key != RunKey{}) slots_[place(slot.key)] = slot;
    }
  }

  std::size_t mask_ = 255;
  std::size_t size_ = 0;
  std::vector<Slot> slots_ = std::vector<Slot>(mask_ + 1);
  std::vector<Item> pool_;
};

}  // namespace polya
