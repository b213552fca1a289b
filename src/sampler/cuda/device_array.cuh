// Checked CUDA calls, and memory on the GPU.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <memory>
#include <span>
#include <string>

#include "polya/error.hpp"

namespace polya::sampler::cuda {

inline void check(cudaError_t result) {
  if (result != cudaSuccess)
    throw Error(std::string("the GPU failed: ") + cudaGetErrorString(result));
}

/// While it lives, the GPU can copy straight into this memory of the host.
class Pinned {
 public:
  explicit Pinned(std::span<std::byte> bytes) {
    check(cudaHostRegister(bytes.data(), bytes.size(), cudaHostRegisterDefault));
    start_.reset(bytes.data());
  }

 private:
  struct Release {
    void operator()(std::byte* start) const { cudaHostUnregister(start); }
  };

  std::unique_ptr<std::byte, Release> start_;
};

template <typename T>
class DeviceArray {
 public:
  /// Zeros.
  explicit DeviceArray(std::size_t size) : size_(size) {
    if (size == 0) return;
    T* values = nullptr;
    check(cudaMalloc(&values, size * sizeof(T)));
    values_.reset(values);
    clear();
  }

  explicit DeviceArray(std::span<const T> values) : DeviceArray(values.size()) { upload(values); }

  T* data() const { return values_.get(); }
  std::size_t size() const { return size_; }

  void clear() { check(cudaMemsetAsync(data(), 0, size_ * sizeof(T))); }

  void upload(std::span<const T> values) {
    check(cudaMemcpy(data(), values.data(), values.size_bytes(), cudaMemcpyHostToDevice));
  }

  void download(std::span<T> values) const {
    check(cudaMemcpy(values.data(), data(), values.size_bytes(), cudaMemcpyDeviceToHost));
  }

 private:
  struct Free {
    // A destructor cannot report a failure; the next checked call does.
    void operator()(T* values) const { cudaFree(values); }
  };

  std::size_t size_;
  std::unique_ptr<T, Free> values_;
};

}  // namespace polya::sampler::cuda
