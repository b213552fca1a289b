#include "sampler/packets.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

namespace polya::sampler {
namespace {

// It holds the flag of the last packet, and lets every move be read and written as 64 bits.
constexpr std::size_t kTrailerBytes = sizeof(std::uint64_t);

}  // namespace

PacketFormat::PacketFormat(std::size_t words, std::size_t topics)
    : word_bits_(std::bit_width(words - 1)),
      topic_bits_(std::bit_width(topics - 1)),
      move_bytes_(std::max(1U, (word_bits_ + 2 * topic_bits_ + 7) / 8)) {}

std::shared_ptr<const Message> PacketFormat::pack(std::span<const Move> moves, bool last) const {
  // Copies, since for all the compiler knows, the loop's stores could change the members.
  const auto [word_bits, topic_bits, move_bytes] = *this;
  const std::uint64_t from_unit = std::uint64_t{1} << word_bits;
  const std::uint64_t to_unit = from_unit << topic_bits;
  std::vector<std::byte> bytes(moves.size() * move_bytes + kTrailerBytes);
  std::byte* out = bytes.data();
  for (const auto& [word, from, to] : moves) {
    const std::uint64_t packed = to * to_unit + from * from_unit + word;
    std::memcpy(out, &packed, sizeof packed);
    out += move_bytes;
  }
  bytes.back() = static_cast<std::byte>(last);
  return std::make_shared<const Message>(std::move(bytes));
}

std::size_t PacketFormat::moves_in(const Message& packet) const {
  return (packet.bytes().size() - kTrailerBytes) / move_bytes_;
}

void PacketFormat::unpack(const Message& packet, Move* moves) const {
  const auto [word_bits, topic_bits, move_bytes] = *this;
  const std::uint64_t word_mask = (std::uint64_t{1} << word_bits) - 1;
  const std::uint64_t topic_mask = (std::uint64_t{1} << topic_bits) - 1;
  const std::byte* in = packet.bytes().data();
  for (Move& move : std::span(moves, moves_in(packet))) {
    std::uint64_t packed = 0;
    std::memcpy(&packed, in, sizeof packed);
    in += move_bytes;
    move = {static_cast<WordId>(packed & word_mask),
            static_cast<TopicId>(packed >> word_bits & topic_mask),
            static_cast<TopicId>(packed >> (word_bits + topic_bits) & topic_mask)};
  }
}

}  // namespace polya::sampler
