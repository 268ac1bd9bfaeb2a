#pragma once

#include <cstddef>
#include <cstdint>

namespace sheen::run::cpu {

enum class Checks : uint8_t {
  Off,     // a read out of bounds gives zero, and such a write does nothing
  Report,  // the first fault ends the dispatch
  // For comparing shaders on arbitrary inputs. Reads out of bounds and races give undefined values, which are followed
  // into memory. It is still a fault when one decides a branch or where to write.
  Track,
};

struct Options {
  Checks checks = Checks::Report;
  // Whether results that SPIR-V leaves undefined, such as sqrt(-1), count as uninitialised values. So do infinities and
  // NaNs that an instruction's flags let an optimiser ignore.
  bool undefined_results = false;
  bool loose_formulas = false;    // with that, GLSL.std.450 and matrix ops count as asking for fast math
  bool loose_arithmetic = false;  // so does all else that is not precise, and what samplers and reductions compute
  bool nan_wins = false;          // in FMin, FMax and FClamp, as on some devices
  bool robust_buffer_access = false;
  bool traces_rays = false;                 // whoever dispatches it can bind acceleration structures
  uint32_t subgroup_size = 32;              // a power of two up to largest_subgroup
  uint64_t step_limit = uint64_t{1} << 28;  // for each workgroup; a step is about one instruction of one subgroup
  size_t memory_limit = size_t{1} << 30;    // in bytes, for registers and shared memory
  unsigned threads = 0;                     // 0 for one on each core
};

inline constexpr uint32_t largest_subgroup = 64;
inline constexpr uint32_t largest_workgroup = 4096;

}  // namespace sheen::run::cpu
