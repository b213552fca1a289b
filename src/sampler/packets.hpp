// Moves in as few whole bytes each as the numbers of words and topics allow.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "sampler/message.hpp"
#include "sampler/word_table.hpp"

namespace polya::sampler {

class PacketFormat {
 public:
  PacketFormat(std::size_t words, std::size_t topics);

  /// `last` says that its sender has no more in this step.
  std::shared_ptr<const Message> pack(std::span<const Move> moves, bool last) const;
  static bool is_last(const Message& packet) { return packet.bytes().back() != std::byte{0}; }

  std::size_t moves_in(const Message& packet) const;
  void unpack(const Message& packet, Move* moves) const;

 private:
  unsigned word_bits_;
  unsigned topic_bits_;
  std::size_t move_bytes_;
};

}  // namespace polya::sampler
