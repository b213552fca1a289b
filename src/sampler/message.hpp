// Values as bytes, on their way between processes of one program on one kind of machine.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

namespace polya::sampler {

template <typename T>
concept Plain = std::is_trivially_copyable_v<T>;

/// Holds plain values, and vectors of them to any depth. They are read in the order of writing.
class Message {
 public:
  Message() = default;
  explicit Message(std::vector<std::byte> bytes) : bytes_(std::move(bytes)) {}

  template <typename... T>
  static Message of(const T&... values) {
    Message message;
    (message.put(values), ...);
    return message;
  }

  template <typename... T>
  void read(T&... values) {
    (take(values), ...);
  }

  std::span<const std::byte> bytes() const { return bytes_; }

 private:
  void put_bytes(std::span<const std::byte> bytes) {
    bytes_.resize(bytes_.size() + bytes.size());
    std::ranges::copy(bytes, std::span(bytes_).last(bytes.size()).begin());
  }
  void take_bytes(std::span<std::byte> bytes) {
    std::ranges::copy(std::span(bytes_).subspan(taken_, bytes.size()), bytes.begin());
    taken_ += bytes.size();
  }

  template <Plain T>
  void put(const T& value) {
    put_bytes(std::as_bytes(std::span(&value, 1)));
  }
  template <Plain T>
  void take(T& value) {
    take_bytes(std::as_writable_bytes(std::span(&value, 1)));
  }

  template <typename T>
  void put(const std::vector<T>& values) {
    put(std::uint64_t{values.size()});
    if constexpr (Plain<T>) {
      put_bytes(std::as_bytes(std::span(values)));
    } else {
      for (const T& value : values) put(value);
    }
  }
  template <typename T>
  void take(std::vector<T>& values) {
    std::uint64_t size = 0;
    take(size);
    values.resize(size);
    if constexpr (Plain<T>) {
      take_bytes(std::as_writable_bytes(std::span(values)));
    } else {
      for (T& value : values) take(value);
    }
  }

  std::vector<std::byte> bytes_;
  std::size_t taken_ = 0;
};

}  // namespace polya::sampler
