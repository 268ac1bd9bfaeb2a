#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace sheen {

constexpr uint32_t mix_hash(uint32_t hash, uint32_t word) {
  return static_cast<uint32_t>(((uint64_t{hash} << 32 | word) * 0x9E3779B97F4A7C15ULL) >> 29);
}

// A hash table that can forget its newest entries, as a walk does when it leaves a block.
template <class T>
class HashStack {
 public:
  // The newest entry with this hash that `matches`, or null. The pointer lasts until the next push.
  template <class Predicate>
  T* find(uint32_t hash, Predicate matches) {
    if (mask_ == 0) return nullptr;
    for (uint32_t link = bucket(hash); link != 0; link = entries_[link - 1].older) {
      Entry& entry = entries_[link - 1];
      if (entry.hash == hash && matches(entry.item)) return &entry.item;
    }
    return nullptr;
  }

  void push(uint32_t hash, const T& item) {
    if (size_ * 2 >= mask_) grow();
    entries_.push_back({item, hash, std::exchange(bucket(hash), ++size_)});
  }

  uint32_t size() const { return size_; }

  void truncate(uint32_t count) {
    for (; size_ > count; --size_, entries_.pop_back()) bucket(entries_.back().hash) = entries_.back().older;
  }

 private:
  struct Entry {
    T item;
    uint32_t hash;
    uint32_t older;  // a link is an index plus one
  };

  uint32_t& bucket(uint32_t hash) { return buckets_[hash & mask_]; }

  [[gnu::noinline]] void grow() {
    buckets_.assign(buckets_.empty() ? 128 : buckets_.size() * 4, 0);
    mask_ = static_cast<uint32_t>(buckets_.size() - 1);
    entries_.reserve(buckets_.size() / 2);
    for (uint32_t index = 0; index < size(); ++index) {
      entries_[index].older = bucket(entries_[index].hash);
      bucket(entries_[index].hash) = index + 1;
    }
  }

  std::vector<Entry> entries_;
  std::vector<uint32_t> buckets_;
  // What the two vectors would have to work out on every call.
  uint32_t size_ = 0;
  uint32_t mask_ = 0;
};

}  // namespace sheen
