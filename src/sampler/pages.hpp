// Large zeroed arrays for tables that are read at random.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace polya::sampler {

struct Unmap {
  std::size_t bytes = 0;
  void operator()(void* pages) const;
};

/// Zeroed memory straight from the system, in huge pages where it offers them.
std::unique_ptr<void, Unmap> map_pages(std::size_t bytes);

/// An array of a trivial type that starts as zeros, on a page boundary.
template <typename T>
class Pages {
 public:
  Pages() = default;
  explicit Pages(std::size_t size) : pages_(map_pages(size * sizeof(T))), size_(size) {}

  std::size_t size() const { return size_; }
  T* data() { return static_cast<T*>(pages_.get()); }
  const T* data() const { return static_cast<const T*>(pages_.get()); }
  T& operator[](std::size_t index) { return data()[index]; }
  const T& operator[](std::size_t index) const { return data()[index]; }
  std::span<T> span() { return {data(), size_}; }
  std::span<const T> span() const { return {data(), size_}; }

 private:
  std::unique_ptr<void, Unmap> pages_;
  std::size_t size_ = 0;
};

}  // namespace polya::sampler
