// Places: where an l-value lives, or which part of a temporary an expression names.
#pragma once

#include "glsl/check/tree.h"
#include "ir/inst.h"
#include "support/small_vector.h"

namespace sheen::glsl {

struct Emitter;

struct MemoryPlace {
  Id base;                      // a pointer, or else the temporary
  SmallVector<Id, 6> indices;   // from the base to the whole vector or other object
  const Type* whole = nullptr;  // what the indices reach
  const Type* type = nullptr;   // after the swizzle
  std::array<uint8_t, 4> lanes{};
  uint8_t lane_count = 0;   // of a swizzle; a single component of a vector is an index instead
  QualifierSet qualifiers;  // the memory qualifiers on the way; shared memory counts as workgroupcoherent
  uint32_t alignment = 0;   // of the base, if that is a buffer reference; memory_operands() adds the indices
  Location location;        // of the expression that names it
  Precision precision = Precision::None;
  bool is_temporary = false;
  bool is_nonuniform = false;
};

// Whether it is a variable or a part of something, so that its value is loaded and not computed.
bool names_a_place(const Expression& expression);

// Evaluates the indices, from left to right, and reads nothing else but buffer references on the way.
MemoryPlace emit_place(Emitter& emitter, const Expression& expression);

// For atomics, interpolation, ray queries and the like. A temporary is copied to a variable. There must be no swizzle
// of several components. The pointee is the stored type, which in a block has a layout.
Id pointer_to(Emitter& emitter, const MemoryPlace& place);

// These convert between the stored type and the layout-free one.
Id load(Emitter& emitter, const MemoryPlace& place);
void store(Emitter& emitter, const MemoryPlace& place, Id value);
// For an `out` argument: converts a value of type `from` to the place's type first.
void store_converted(Emitter& emitter, const MemoryPlace& place, Id value, const Type* from);

// The memory operands of an access: a mask and its alignment as literals, and the scope that the mask may ask for.
struct MemoryOperands {
  SmallVector<uint32_t, 2> literals;  // empty if there is nothing to say
  Id scope;
};
enum class Access : uint8_t { Read, Write };
MemoryOperands memory_operands(Emitter& emitter, const MemoryPlace& place, Access access);

// The constant for the memory scope of an access or a barrier. A scope that the stage lacks becomes the widest.
Id memory_scope(Emitter& emitter, spv::Scope scope);
// Of what names no scope. Under the Vulkan memory model, the whole device is an optional feature.
spv::Scope widest_scope(const Emitter& emitter);

// The scope at which accesses with these qualifiers are coherent; Scope::Max if they are not.
spv::Scope coherence_scope(const Emitter& emitter, QualifierSet qualifiers);

}  // namespace sheen::glsl
