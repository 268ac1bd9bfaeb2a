#pragma once

#include <algorithm>
#include <cstddef>
#include <new>
#include <utility>
#include <vector>

namespace sheen {

// Hands out uninitialised memory that never moves and is freed all at once.
class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  Arena(Arena&& other) noexcept { swap(other); }
  Arena& operator=(Arena&& other) noexcept {
    swap(other);
    return *this;
  }
  ~Arena() {
    for (void* chunk : chunks_) ::operator delete(chunk);
  }

  template <class T>
  T* allocate(size_t count) {
    static_assert(alignof(T) <= granule);
    const size_t bytes = (count * sizeof(T) + granule - 1) & ~(granule - 1);
    if (bytes > left_) add_chunk(bytes);
    left_ -= bytes;
    return static_cast<T*>(static_cast<void*>(std::exchange(free_, free_ + bytes)));
  }

 private:
  static constexpr size_t granule = 8;
  static constexpr size_t chunk_bytes = size_t{32} * 1024;

  void add_chunk(size_t at_least) {
    left_ = std::max(at_least, chunk_bytes);
    void*& chunk = chunks_.emplace_back();
    chunk = ::operator new(left_);
    free_ = static_cast<std::byte*>(chunk);
  }

  void swap(Arena& other) noexcept {
    chunks_.swap(other.chunks_);
    std::swap(free_, other.free_);
    std::swap(left_, other.left_);
  }

  std::vector<void*> chunks_;
  std::byte* free_ = nullptr;
  size_t left_ = 0;
};

}  // namespace sheen
