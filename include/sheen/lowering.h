// The options of the lowerings, a struct for each pass that has any. docs/reference/lowering.md describes the passes.
#pragma once

#include <cstdint>

namespace sheen {

// A set of storage classes, joined with `|`.
using Modes = uint32_t;

namespace modes {
inline constexpr Modes local = 1 << 0;  // Function and Private
inline constexpr Modes input = 1 << 1;
inline constexpr Modes output = 1 << 2;
inline constexpr Modes uniform = 1 << 3;  // uniform buffers
inline constexpr Modes storage = 1 << 4;  // storage buffers, in either storage class
inline constexpr Modes push_constant = 1 << 5;
inline constexpr Modes shared = 1 << 6;    // Workgroup
inline constexpr Modes physical = 1 << 7;  // PhysicalStorageBuffer
inline constexpr Modes handle = 1 << 8;    // UniformConstant
inline constexpr Modes other = 1 << 9;
inline constexpr Modes all = ~Modes{0};
}  // namespace modes

struct LoweringOptions {
  struct IndirectDerefs {
    Modes modes = modes::local;
    uint32_t most_elements = 16;  // that one access may choose between
  } indirect_derefs;

  struct UnusedVariables {
    Modes modes = modes::all;
  } unused_variables;

  struct Scratch {
    uint32_t least_bytes = 0;  // smaller variables stay
  } scratch;

  struct IoToTemporaries {
    Modes modes = modes::input | modes::output;
  } io_to_temporaries;

  struct Io {
    Modes modes = modes::input | modes::output;
  } io;

  struct SystemValues {
    bool derive_ids = true;  // compute GlobalInvocationId and LocalInvocationIndex from the other ids
  } system_values;

  struct ExplicitIo {
    Modes modes = modes::uniform | modes::storage | modes::push_constant | modes::shared | modes::physical;
    uint32_t buffer_alignment = 16;  // the power of two that the start of every bound buffer is a multiple of
  } explicit_io;

  // A vector access beyond these limits is split.
  struct MergeAccesses {
    uint32_t most_bytes = 16;
    bool aligned = false;  // make no access that is wider than its alignment
  } merge_accesses;

  struct BoundsChecks {
    Modes modes = modes::uniform | modes::storage;  // or local, or shared
  } bounds_checks;

  // The counters of binding N move to a storage buffer at binding `first_binding` + N of `set`.
  struct AtomicCounters {
    uint32_t set = 1;
    uint32_t first_binding = 0;
  } atomic_counters;

  // Which of its optional steps `backend` takes.
  struct Backend {
    bool split_int64 = true;
    bool bounds_checks = false;
    bool buffer_addresses = false;
  } backend;
};

}  // namespace sheen
