// Measures the heap by replacing operator new, through which both tools allocate. For one thread.
#pragma once

#include <cstddef>

namespace sheen::bench {

// While an enabled meter lives, allocations are counted.
class HeapMeter {
 public:
  explicit HeapMeter(bool enabled);
  HeapMeter(const HeapMeter&) = delete;
  HeapMeter& operator=(const HeapMeter&) = delete;
  ~HeapMeter();
};

// How far the heap rose above its size when the last meter was made.
size_t peak_heap_bytes();

}  // namespace sheen::bench
