#pragma once

#include <algorithm>
#include <cstddef>
#include <new>
#include <utility>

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
    // Oldest first, so that the heap shrinks in one step and not in many.
    while (first_ != nullptr) ::operator delete(std::exchange(first_, first_->later));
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
  struct alignas(granule) Chunk {
    Chunk* later = nullptr;
  };
  static constexpr size_t smallest_chunk = size_t{4} * 1024;
  static constexpr size_t largest_chunk = size_t{32} * 1024;

  [[gnu::noinline]] void add_chunk(size_t at_least) {
    const size_t size = std::max(at_least, std::clamp(total_, smallest_chunk, largest_chunk));
    auto* const chunk = new (::operator new(sizeof(Chunk) + size)) Chunk;
    (first_ != nullptr ? last_->later : first_) = chunk;
    last_ = chunk;
    free_ = static_cast<std::byte*>(static_cast<void*>(last_ + 1));
    left_ = size;
    total_ += size;
  }

  void swap(Arena& other) noexcept {
    std::swap(first_, other.first_);
    std::swap(last_, other.last_);
    std::swap(free_, other.free_);
    std::swap(left_, other.left_);
    std::swap(total_, other.total_);
  }

  Chunk* first_ = nullptr;
  Chunk* last_ = nullptr;
  std::byte* free_ = nullptr;
  size_t left_ = 0;
  size_t total_ = 0;
};

}  // namespace sheen
