// Numbers in as few bytes as they need: seven bits a byte, low bits first. For memory and temporary
// files only, so nothing is checked on reading.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace polya {

inline constexpr int kMaxVarintBytes = 10;

/// Writes at `out` and returns the byte after.
inline char* put_varint(char* out, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) *out++ = static_cast<char>(value | 0x80);
  *out++ = static_cast<char>(value);
  return out;
}

inline void append_varint(std::string& out, std::uint64_t value) {
  char bytes[kMaxVarintBytes];
  out.append(bytes, put_varint(bytes, value));
}

/// Reads at `in` and moves it on.
inline std::uint64_t take_varint(const char*& in) {
  std::uint64_t value = 0;
  for (int shift = 0;; shift += 7) {
    const auto byte = static_cast<unsigned char>(*in++);
    value |= static_cast<std::uint64_t>(byte & 0x7F) << shift;
    if (byte < 0x80) return value;
  }
}

/// A text after its size.
inline void append_sized(std::string& out, std::string_view text) {
  append_varint(out, text.size());
  out += text;
}

inline std::string_view take_sized(const char*& in) {
  const std::size_t size = take_varint(in);
  in += size;
  return {in - size, size};
}

}  // namespace polya
