#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>

namespace sheen {

// A local list that touches the heap only when it outgrows `Capacity`.
template <class T, size_t Capacity = 16>
class SmallVector {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  SmallVector() = default;
  explicit SmallVector(std::span<const T> items) { append(items); }
  SmallVector(std::initializer_list<T> items) { append(items); }
  SmallVector(const SmallVector& other) { append(other); }
  SmallVector& operator=(const SmallVector& other) {
    if (this == &other) return *this;
    clear();
    append(other);
    return *this;
  }
  ~SmallVector() { release(); }

  void push_back(T item) {
    if (size_ == capacity_) grow();
    std::construct_at(data_ + size_++, item);
  }
  void append(std::span<const T> items) {
    for (const T& item : items) push_back(item);
  }
  void resize(size_t size, T fill = {}) {
    while (size_ < size) push_back(fill);
    size_ = size;
  }
  void pop_back() { --size_; }
  void clear() { size_ = 0; }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T& operator[](size_t index) { return data_[index]; }
  const T& operator[](size_t index) const { return data_[index]; }
  T& back() { return data_[size_ - 1]; }
  const T& back() const { return data_[size_ - 1]; }
  T* begin() { return data_; }
  T* end() { return data_ + size_; }
  const T* begin() const { return data_; }
  const T* end() const { return data_ + size_; }

 private:
  [[gnu::noinline]] void grow() {
    T* larger = std::allocator<T>().allocate(2 * capacity_);
    std::uninitialized_copy_n(data_, size_, larger);
    release();
    data_ = larger;
    capacity_ *= 2;
  }
  void release() {
    if (capacity_ > Capacity) std::allocator<T>().deallocate(data_, capacity_);
  }

  alignas(T) std::byte local_[Capacity * sizeof(T)];
  T* data_ = static_cast<T*>(static_cast<void*>(local_));
  size_t size_ = 0;
  size_t capacity_ = Capacity;
};

template <class List>
auto take_last(List& list) {
  auto last = std::move(list.back());
  list.pop_back();
  return last;
}

}  // namespace sheen
