// The parts of lower-int64.
#pragma once

#include "passes/edit/math.h"

namespace sheen {

inline bool is_int64(const Shader& shader, Id type) { return is_int(shader, type) && bit_width(shader, type) == 64; }

// The two u32s of a 64-bit integer.
struct Halves {
  Id low;
  Id high;
};
Halves halves_of(Math& math, Id value);
Id join_halves(Math& math, Id type, Halves halves);

// Rewrites an op on 64-bit scalars in terms of simpler ones, which may be 64 bits wide themselves. None if it is one of
// the simplest.
Id expand_int64(Math& math, const Inst& inst);

}  // namespace sheen
