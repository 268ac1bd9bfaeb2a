// Single operations on values. While a specialisation constant expression is emitted, they make globals.
#pragma once

#include "glsl/check/tree.h"
#include "ir/inst.h"

namespace sheen::glsl {

struct Emitter;

Id emit_operation(Emitter& emitter, Op op, Id type, Ids operands, Flags flags = {}, Words literals = {});

// These look through constants.
Id emit_extract(Emitter& emitter, Id composite, Words path, Flags flags = {});
Id emit_composite(Emitter& emitter, Id type, Ids parts, Flags flags = {});
// Any number of lanes, of a vector or a scalar.
Id emit_swizzle(Emitter& emitter, Id value, std::span<const uint8_t> lanes, Flags flags = {});
Id emit_select(Emitter& emitter, Id condition, Id if_true, Id if_false, Flags flags = {});

// A scalar, vector, matrix or cooperative matrix with this value in each component.
Id emit_filled(Emitter& emitter, const Type* type, Component value);

// A value and the GLSL type that it has.
struct TypedValue {
  Id id;
  const Type* type;
};

Id emit_unary(Emitter& emitter, Operation operation, TypedValue operand, Flags flags);
// `&&` and `||` take both operands here.
Id emit_binary(Emitter& emitter, Operation operation, TypedValue left, TypedValue right, const Type* result,
               Flags flags);

// Counts the constructs around what is emitted while it lives, and throws a CompileError past SPIR-V's limit.
class NestingLevel {
 public:
  explicit NestingLevel(Emitter& emitter);
  NestingLevel(const NestingLevel&) = delete;
  NestingLevel& operator=(const NestingLevel&) = delete;
  ~NestingLevel() { --depth_; }

 private:
  uint32_t& depth_;
};

}  // namespace sheen::glsl
