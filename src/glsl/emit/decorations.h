// From qualifiers to names and decorations.
#pragma once

#include "glsl/check/spirv_qualifiers.h"
#include "glsl/emit/emitter.h"

namespace sheen::glsl {

// All but its set and binding, which bindings.h chooses.
void decorate_global(Emitter& emitter, Id id, const Variable& variable);
void decorate_structure(Emitter& emitter, Id id, const Type* type, MemoryLayout layout);
void decorate_member_flags(Emitter& emitter, Id structure, uint32_t member, QualifierSet flags);
// Those from spirv_decorate(...) alone.
void add_spirv_decorations(Emitter& emitter, Id id, const Qualifiers& qualifiers);

struct SpirvOperands {
  SmallVector<Id> ids;
  SmallVector<uint32_t> literals;
};
// The ids start with `target`, if there is one.
SpirvOperands emit_spirv_operands(Emitter& emitter, std::span<const SpirvOperand> operands, Id target = {});

}  // namespace sheen::glsl
