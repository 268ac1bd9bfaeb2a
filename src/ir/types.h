// Questions about types, and the common types by name. Every Id parameter here is a type unless it says otherwise.
#pragma once

#include "ir/shader.h"

namespace sheen {

// A deref's mode is the storage class of its pointer type.
using Mode = spv::StorageClass;

inline bool is_vector(const Shader& shader, Id type) { return shader.op(type) == Op::TypeVector; }
inline bool is_scalar(const Shader& shader, Id type) {
  return shader.op(type) == Op::TypeFloat || shader.op(type) == Op::TypeInt || shader.op(type) == Op::TypeBool;
}
inline bool is_aggregate(const Shader& shader, Id type) {
  return shader.op(type) == Op::TypeStruct || shader.op(type) == Op::TypeArray;
}
// Sized or not.
inline bool is_array(const Shader& shader, Id type) {
  return shader.op(type) == Op::TypeArray || shader.op(type) == Op::TypeRuntimeArray;
}
inline bool has_columns_or_members(const Shader& shader, Id type) {
  return is_aggregate(shader, type) || shader.op(type) == Op::TypeMatrix;
}
inline bool is_pointer(const Shader& shader, Id type) {
  return shader.op(type) == Op::TypePointer || shader.op(type) == Op::TypeUntypedPointerKHR;
}

// A vector's component type; any other type itself.
inline Id scalar_type(const Shader& shader, Id type) {
  return is_vector(shader, type) ? shader[type].operand(0) : type;
}
// 1 for anything but a vector.
inline uint32_t lane_count(const Shader& shader, Id type) {
  return is_vector(shader, type) ? shader[type].literal(0) : 1;
}

// These hold for scalars and for vectors of them.
inline bool is_bool(const Shader& shader, Id type) { return shader.op(scalar_type(shader, type)) == Op::TypeBool; }
inline bool is_int(const Shader& shader, Id type) { return shader.op(scalar_type(shader, type)) == Op::TypeInt; }
inline bool is_float(const Shader& shader, Id type) { return shader.op(scalar_type(shader, type)) == Op::TypeFloat; }
inline bool is_signed(const Shader& shader, Id type) {
  return is_int(shader, type) && shader[scalar_type(shader, type)].literal(1) != 0;
}
// 1 for booleans.
inline uint32_t bit_width(const Shader& shader, Id type) {
  return is_bool(shader, type) ? 1 : shader[scalar_type(shader, type)].literal(0);
}

inline Mode mode_of_type(const Shader& shader, Id pointer) { return static_cast<Mode>(shader[pointer].literal(0)); }
inline Mode mode_of(const Shader& shader, Id deref) { return mode_of_type(shader, shader.type_of(deref)); }
// Typed or untyped. `id` may be any instruction.
inline bool is_global_variable(const Shader& shader, Id id) {
  return (shader.op(id) == Op::Variable || shader.op(id) == Op::UntypedVariableKHR) && shader.is_global(id);
}
// None for an untyped pointer.
inline Id pointee_type(const Shader& shader, Id pointer) {
  return shader.op(pointer) == Op::TypePointer ? shader[pointer].operand(0) : Id{};
}
inline Id held_type(const Shader& shader, Id deref) { return pointee_type(shader, shader.type_of(deref)); }
inline Id without_array_levels(const Shader& shader, Id type) {
  while (is_array(shader, type)) type = shader[type].operand(0);
  return type;
}

// The members, elements, columns or components of a composite. 0 if that is not known until specialisation or run
// time, or if the type is no composite.
uint32_t element_count(const Shader& shader, Id type);
// None if the type is no composite, or is a struct without that member.
Id element_type(const Shader& shader, Id type, uint32_t index);
Id type_at(const Shader& shader, Id type, Words path);

enum class TypeUse : uint8_t {
  Merge,     // as a Param that different values reach
  Select,    // with a scalar condition
  Store,     // in a local variable
  Constant,  // as a constant or Undef, or built by CompositeConstruct and CompositeInsert
};
// Whether SPIR-V, with this shader's version and capabilities, lets a pass introduce such a use of the type.
bool type_allows(const Shader& shader, Id type, TypeUse use);

inline Id void_type(Shader& shader) { return shader.intern(Op::TypeVoid); }
inline Id bool_type(Shader& shader) { return shader.intern(Op::TypeBool); }
inline Id int_type(Shader& shader, uint32_t width, bool with_sign) {
  return shader.intern(Op::TypeInt, {}, {}, {width, with_sign ? 1U : 0U});
}
inline Id word_type(Shader& shader) { return int_type(shader, 32, false); }
inline Id float_type(Shader& shader, uint32_t width) { return shader.intern(Op::TypeFloat, {}, {}, {width}); }
// The scalar itself for one lane.
inline Id vector_type(Shader& shader, Id scalar, uint32_t lanes) {
  return lanes == 1 ? scalar : shader.intern(Op::TypeVector, {}, {scalar}, {lanes});
}
inline Id pointer_type(Shader& shader, Mode mode, Id pointee) {
  return shader.intern(Op::TypePointer, {}, {pointee}, {static_cast<uint32_t>(mode)});
}

}  // namespace sheen
