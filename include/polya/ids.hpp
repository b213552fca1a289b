// The numbers that name words and topics. Both start at 0.
#pragma once

#include <cstdint>

namespace polya {

using WordId = std::uint32_t;
using TopicId = std::uint16_t;

/// The most topics a model can have.
inline constexpr int kMaxTopics = 50'000;

}  // namespace polya
