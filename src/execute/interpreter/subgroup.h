// The state of the invocations that run together.
#pragma once

#include <bit>

#include "execute/interpreter/program.h"

namespace sheen::run::cpu {

class Workgroup;

constexpr Mask lane_bit(uint32_t lane) { return Mask{1} << lane; }
constexpr bool has_lane(Mask mask, uint64_t lane) { return lane < 64 && (mask >> lane & 1) != 0; }
constexpr uint32_t first_lane(Mask mask) { return static_cast<uint32_t>(std::countr_zero(mask)); }

// The lanes of a mask, for a range-based loop.
struct LanesOf {
  Mask left;

  LanesOf begin() const { return *this; }
  static LanesOf end() { return {0}; }
  uint32_t operator*() const { return first_lane(left); }
  void operator++() { left &= left - 1; }
  bool operator==(const LanesOf&) const = default;
};

// A value is visible only within its block, so a step may write its result in every lane. Hence inactive lanes hold
// arbitrary bits, and only writes to Params, variables and memory have to spare them.
struct Subgroup {
  enum class State : uint8_t { Running, AtBarrier, Finished };

  uint64_t* row(Row index) { return registers.data() + size_t{index} * lanes; }
  const uint64_t* row(Row index) const { return registers.data() + size_t{index} * lanes; }

  // The lanes in which any of these rows is undefined.
  Mask undefined_in(Row first, uint32_t count) const {
    Mask mask = 0;
    for (uint32_t offset = 0; offset < count; ++offset) mask |= undefined[first + offset];
    return mask;
  }
  void set_undefined(Row first, uint32_t count, Mask mask) { std::fill_n(undefined.data() + first, count, mask); }
  void set(Row to, uint32_t lane, uint64_t bits, bool defined = true) {
    row(to)[lane] = bits;
    undefined[to] = (undefined[to] & ~lane_bit(lane)) | (defined ? 0 : lane_bit(lane));
  }
  void fill(Row to, uint64_t bits, Mask undefined_lanes = 0) {
    std::fill_n(row(to), lanes, bits);
    undefined[to] = undefined_lanes;
  }
  void copy_lane(Row to, uint32_t to_lane, Row from, uint32_t from_lane, uint32_t count) {
    for (uint32_t offset = 0; offset < count; ++offset)
      set(to + offset, to_lane, row(from + offset)[from_lane], !has_lane(undefined[from + offset], from_lane));
  }
  // Leaves the other lanes that are present alone.
  void copy(Row to, Row from, uint32_t count, Mask mask = every_lane) {
    if ((present & ~mask) == 0) {
      std::copy_n(row(from), size_t{count} * lanes, row(to));
      std::copy_n(undefined.data() + from, count, undefined.data() + to);
      return;
    }
    for (uint32_t offset = 0; offset < count; ++offset) {
      uint64_t* target = row(to + offset);
      const uint64_t* source = row(from + offset);
      for (const uint32_t lane : LanesOf{mask}) target[lane] = source[lane];
      undefined[to + offset] = (undefined[to + offset] & ~mask) | (undefined[from + offset] & mask);
    }
  }
  // The active lanes in which a Boolean is true.
  Mask where(Row condition) const {
    const uint64_t* values = row(condition);
    Mask mask = 0;
    for (uint32_t lane = lanes; lane-- > 0;) mask = 2 * mask + (values[lane] & 1);
    return mask & active;
  }
  // The lanes whose writes to memory count.
  Mask writers() const { return active & ~helpers; }

  Workgroup* workgroup = nullptr;  // null while constants are evaluated
  uint32_t lanes = 1;
  uint32_t first_invocation = 0;
  std::vector<uint64_t> registers;
  std::vector<Mask> undefined;  // for each row
  std::vector<uint64_t> slots;  // the lanes that wait at each label, and where each function returns to

  const Step* next = nullptr;
  State state = State::Running;
  Mask present = 1;  // a workgroup's last subgroup may be partly empty
  Mask active = 1;
  Mask helpers = 0;                  // discarded fragments
  std::array<uint32_t, 2> corner{};  // the first pixel of a quad

  // For finding races: see Workgroup::clock.
  uint32_t synchronised = 0;  // with itself
  uint32_t acquired = 0;      // with every subgroup, through atomics
  bool used_atomic = false;
};

}  // namespace sheen::run::cpu
