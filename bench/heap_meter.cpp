#include "heap_meter.h"

#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <new>

namespace sheen::bench {
namespace {

struct Heap {
  bool counting = false;
  ptrdiff_t size = 0;
  ptrdiff_t peak = 0;
};
Heap heap;

}  // namespace

HeapMeter::HeapMeter(bool enabled) { heap = {.counting = enabled}; }
HeapMeter::~HeapMeter() { heap.counting = false; }

size_t peak_heap_bytes() { return heap.peak; }

}  // namespace sheen::bench

using sheen::bench::heap;

void* operator new(size_t size) {
  void* block = std::malloc(size);
  if (!block) throw std::bad_alloc();
  if (heap.counting) {
    heap.size += static_cast<ptrdiff_t>(malloc_usable_size(block));
    heap.peak = std::max(heap.peak, heap.size);
  }
  return block;
}

void operator delete(void* block) noexcept {
  if (heap.counting) heap.size -= static_cast<ptrdiff_t>(malloc_usable_size(block));
  std::free(block);
}

void operator delete(void* block, size_t /*size*/) noexcept { operator delete(block); }
