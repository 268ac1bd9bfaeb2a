// What one run of a shader wrote, and how two runs are compared.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "execute/interpreter/memory.h"

namespace sheen::run {

// A buffer, an image or an output variable, after the run.
struct Record {
  Memory bytes;
  cpu::Shadow shadow;
};
using Observation = std::map<std::string, Record>;

struct Mismatch {
  std::string record;
  size_t offset = 0;
  cpu::Written kind = cpu::Written::Integer;
  uint64_t wanted = 0;
  std::optional<uint64_t> got;  // nothing if it is undefined
};

struct Agreement {
  uint64_t compared = 0;   // values that the original wrote
  uint64_t undefined = 0;  // those that it wrote without defining them
  std::vector<Mismatch> mismatches;
};

// How alike two floats must be. All NaNs are alike.
enum class FloatMatch : uint8_t {
  Bits,
  Value,  // zeros of either sign are alike
  Near,   // within a tolerance (docs/guide/testing.md)
};

// Both hold the same records.
Agreement compare(const Observation& before, const Observation& after, FloatMatch match);

// Whether a run of the original shader with other roundings or orders strays far enough to explain the mismatch.
bool explains(const Observation& variant, const Mismatch& mismatch, FloatMatch match);

std::string describe(const Mismatch& mismatch);

}  // namespace sheen::run
