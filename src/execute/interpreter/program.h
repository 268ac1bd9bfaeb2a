// An entry point, decoded into steps (docs/internals/architecture.md).
//
// Every value is flattened into scalars, and each scalar has a row of registers: 64 bits for each lane of a subgroup.
// Variables that belong to one invocation lie in rows too.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "execute/device/device.h"
#include "execute/interpreter/options.h"
#include "execute/interpreter/type_table.h"
#include "ir/types.h"

namespace sheen::run::cpu {

struct Subgroup;

using Mask = uint64_t;  // a bit for each lane
inline constexpr Mask every_lane = ~Mask{0};

inline constexpr Row zero_row = 0;
inline constexpr Row undefined_row = 1;

struct Step {
  using Action = void (*)(Subgroup&, const Step&);

  Action run = nullptr;
  Row result = 0;
  uint32_t rows = 0;
  std::array<uint32_t, 4> in{};   // mostly the first rows of the operands
  const void* details = nullptr;  // what else `run` needs, from Decoder::keep
  Op op = Op::Nop;
  Id source;

  template <class Details>
  const Details& get() const {
    return *static_cast<const Details*>(details);
  }
};

// A global variable that the entry point uses.
struct Global {
  Id variable;
  Mode mode;
  Id type;
  Row row;                       // of its value if it belongs to one invocation, or else of its address
  bool is_shared_block = false;  // shared memory with an explicit layout
};

struct Program {
  // The shader must outlive the program, unchanged.
  Program(const Shader& source, const Options& chosen) : shader(source), options(chosen), types(source) {}

  uint32_t invocations() const { return local_size[0] * local_size[1] * local_size[2]; }

  const Shader& shader;
  Options options;
  TypeTable types;
  spv::ExecutionModel stage = spv::ExecutionModel::GLCompute;
  std::array<uint32_t, 3> local_size{1, 1, 1};  // one quad outside compute shaders
  std::vector<Global> globals;

  std::vector<Step> steps;
  uint32_t first_step = 0;
  uint32_t rows = 0;
  uint32_t slots = 0;
  uint32_t smallest_access = 4;  // to memory, in bytes
  bool has_offsets = false;      // its accesses are lowered, so they know the bounds of their memory but not of arrays
  std::vector<uint64_t> constants;  // the values of the first rows
  std::vector<Mask> undefined_constants;
  std::vector<std::shared_ptr<const void>> details;
};

inline bool lies_in_rows(Mode mode) {
  return mode == Mode::Function || mode == Mode::Private || mode == Mode::Input || mode == Mode::Output ||
         (mode >= Mode::CallableDataKHR && mode <= Mode::IncomingRayPayloadKHR);
}

// Throws a CompileError if there is none, and Unsupported for modes that the interpreter lacks.
Id find_entry_point(const Shader& shader, const ComputeShader& source);

// `entry_point` is one of the shader's, whose operands must be up to date. Throws Unsupported for a stage or an
// instruction that the interpreter lacks.
Program decode(const Shader& shader, Id entry_point, std::span<const SpecConstant> constants, const Options& options);

// Of a scalar constant, or of one lane of a vector.
uint64_t specialised_value(const Shader& shader, Id constant, std::span<const SpecConstant> constants,
                           uint32_t lane = 0);
// In bytes.
uint64_t specialised_size(const Shader& shader, Id type, std::span<const SpecConstant> constants);

// The functions that `root` reaches, callees first. Marks whatever they name as used.
std::vector<Id> reachable_functions(const Shader& shader, Id root, SideTable<bool>& used);

}  // namespace sheen::run::cpu
