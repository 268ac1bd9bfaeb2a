// The overloads of the built-in functions, as constant tables. functions/README.md explains what they are made from.
#pragma once

#include <span>
#include <string_view>

#include "glsl/check/availability.h"
#include "glsl/check/types.h"
#include "ir/op.h"

namespace sheen::glsl {

// How a call is checked and emitted, beyond what its recipe says.
enum class Form : uint8_t {
  Plain,
  ByParts,  // the op takes only the columns of a matrix, or the components of a vector
  Saturate,
  IntegerDot,
  Derivative,
  Interpolate,
  Group,
  NarrowBallot,
  Launch,  // of mesh shaders
  Print,
  Abort,
  // Textures and images.
  Sample,
  Project,
  Gather,
  Fetch,  // the access of one texel
  Query,
  // Synchronisation.
  Atomic,
  Barrier,  // its device scope is the queue family under the Vulkan memory model
  PatchBarrier,
  ScopedBarrier,
  Interlock,
  // Cooperative matrices.
  MatrixAccess,
  MatrixProduct,
  MatrixFunction,
  TensorAccess,
  NewTensor,
  PerDimension,
};

// What a parameter means, where the checker or the emitter has to know.
enum class Role : uint8_t {
  None,
  Rest,      // the last parameter: it stands for one or more arguments
  Like,      // the result has this argument's type
  Position,  // these two do not count towards the call's precision
  Count,
  Interpolant,
  Lane,
  ClusterSize,
  // Textures and images.
  P,
  Compare,  // also the value that an atomic compares
  Bias,
  Lod,
  MinLod,
  Dx,
  Dy,
  Offset,
  Offsets,
  Sample,
  Component,
  Texel,
  // Memory.
  Memory,
  Data,
  Execution,
  Scope,
  Storage,
  Semantics,
  UnequalStorage,
  UnequalSemantics,
  // Ray tracing.
  Payload,
  Callable,
  Attributes,
  AttributesNV,
  Committed,
  // Cooperative matrices.
  Matrix,
  Element,
  Stride,
  Layout,
  Operands,
  Tensor,
  View,
  Callback,
};

enum class Passing : uint8_t { In, Const, Out, InOut, Pointer };

// A parameter or a result. Without a base it stands for every type of its kind, and the kind Error for every type.
struct BuiltinParameter {
  TypeKind kind;
  Base base;
  uint8_t rows;
  uint8_t columns;
  uint8_t length;  // of an array of such; 0 for none
  Passing passing;
  Precision precision;
  Role role;
  uint16_t name;
  ImageShape image;

  bool is_numeric() const { return kind == TypeKind::Scalar || kind == TypeKind::Vector || kind == TypeKind::Matrix; }
  bool is_long_vector() const { return kind == TypeKind::LongVector; }
  // Whether an argument may have other components.
  bool converts() const { return (is_numeric() || is_long_vector()) && length == 0 && passing != Passing::Pointer; }
  bool is_written() const { return passing == Passing::Out || passing == Passing::InOut; }
};

// 0 stands for never.
struct Versions {
  uint16_t desktop;
  uint16_t es;
};

// What the overloads under one `@` line share.
struct Section {
  Versions from;  // older versions do not have them, whatever the extensions
  Availability availability;
  StageMask stages;
  uint16_t instruction_set;
  uint16_t spirv_extension;
  spv::Capability capability;  // Max for none
};

struct RecipeOperand {
  bool is_argument;
  uint32_t value;  // the index of an argument, or else a number
};

// The instruction that a call becomes.
struct Recipe {
  Form form;
  Op op;
  uint16_t first_operand;
  uint8_t id_count;
  uint8_t literal_count;

  std::span<const RecipeOperand> ids() const;
  std::span<const RecipeOperand> literals() const;
};

struct Overload {
  uint16_t name_offset;
  uint16_t signature;
  uint8_t parameter_count;
  uint8_t section_index;
  uint16_t recipe_index;

  std::string_view name() const;
  const BuiltinParameter& result() const;
  // An index past the end gives the last one, which is right for the role Rest.
  const BuiltinParameter& parameter(size_t index) const;
  const Section& section() const;
  const Recipe& recipe() const;

  bool takes(size_t argument_count) const;
  // The index of the first parameter with this role; -1 if there is none.
  int find(Role role) const;
  bool has(Role role) const { return find(role) >= 0; }
};

// Those of one name are adjacent. Expression::builtin is an index into this.
std::span<const Overload> all_overloads();
// Empty for an unknown name.
std::span<const Overload> overloads_named(std::string_view name);

// For the name of a parameter, an instruction set or an extension of SPIR-V. 0 gives the empty text.
std::string_view builtin_text(uint16_t offset);

}  // namespace sheen::glsl
