// Addresses, and what is known about the bytes behind them.
#pragma once

#include <cstring>
#include <vector>

#include "execute/device/device.h"

namespace sheen::run::cpu {

// An address is the number of a region and an offset in it, or for a variable in rows, the number of a row. The handle
// of an image or a sampler is the address of its region.
inline constexpr uint32_t offset_bits = 40;
inline constexpr uint64_t stray_bit = uint64_t{1} << 63;  // an index on the way to it was out of bounds
constexpr uint64_t address_of_region(uint64_t region) { return region << offset_bits; }
constexpr uint64_t region_number(uint64_t address) { return (address & ~stray_bit) >> offset_bits; }
constexpr uint64_t offset_in_region(uint64_t address) { return address % address_of_region(1); }

// What was last written to a place.
enum class Written : uint8_t { Nothing, Undefined, Integer, Float16, Float32, Float64 };

constexpr Written written_kind(bool defined, bool is_float, uint32_t size) {
  if (!defined) return Written::Undefined;
  if (!is_float) return Written::Integer;
  if (size == 4) return Written::Float32;
  return size == 8 ? Written::Float64 : Written::Float16;
}

// The latest reads, or writes, of a place that nothing has ordered among themselves.
struct Accesses {
  uint32_t time = 0;
  uint16_t first = 0;  // the range of invocations that made them
  uint16_t last = 0;
  bool atomic = false;
};

struct Cell {
  Accesses reads;
  Accesses writes;
  Written written = Written::Nothing;
};

// A cell for every few bytes of a memory. A buffer's cells appear with its first write.
struct Shadow {
  size_t size = 0;
  uint32_t cell_shift = 0;
  std::vector<Cell> cells;

  void clear() { cells.assign((size >> cell_shift) + 1, {}); }
  Written written_at(size_t offset) const {
    return cells.empty() ? Written::Nothing : cells[offset >> cell_shift].written;
  }
};

class SceneIndex;

struct Region {
  char* bytes = nullptr;
  size_t size = 0;
  Shadow* shadow = nullptr;  // null where nothing is checked
  size_t shadow_offset = 0;
  const Descriptor* descriptor = nullptr;
  uint32_t array_length = 1;  // in the first region of an array of descriptors
  bool shared = false;
  const SceneIndex* scene = nullptr;
};

inline uint64_t read_bits(const char* bytes, uint32_t size) {
  if (size == 4) [[likely]] {
    uint32_t word = 0;
    std::memcpy(&word, bytes, 4);
    return word;
  }
  uint64_t bits = 0;
  std::memcpy(&bits, bytes, size);
  return bits;
}

inline void write_bits(char* bytes, uint32_t size, uint64_t bits) {
  if (size == 4) [[likely]] {
    std::memcpy(bytes, &bits, 4);
  } else {
    std::memcpy(bytes, &bits, size);
  }
}

}  // namespace sheen::run::cpu
