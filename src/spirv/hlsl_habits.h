// What HLSL front ends write before legalisation that the IR has no room for (docs/reference/optimisation.md).
#pragma once

#include "ir/builder.h"
#include "ir/types.h"
#include "passes/edit/stale_types.h"

namespace sheen {

// An instruction that needs the address of an input or image is given a copy, or a variable that holds one. It gets a
// variable of its own that never changes, which lets the original be promoted and trace_resources find the source.
inline void isolate_copy(Shader& shader, Id user) {
  Id& operand = shader[user].operand(0);
  const Id type = shader.type_of(operand);
  const bool is_local = shader.op(type) == Op::TypePointer &&
                        (mode_of_type(shader, type) == Mode::Function || mode_of_type(shader, type) == Mode::Private);
  if (!is_local && (!type || shader.op(operand) == Op::Function || !is_float(shader, type))) return;
  Builder builder(shader, user);
  const Id value = is_local ? builder.load(operand) : operand;
  operand = builder.variable(shader.type_of(value));
  builder.store(operand, value);
}

// For an instruction that has been placed, but not yet checked. Returns whether it leaves earlier ones with stale
// types.
inline bool accept_hlsl_habits(Shader& shader, Id id) {
  switch (shader.op(id)) {
    case Op::ImageTexelPointer:
    case Op::InterpolateAtCentroid:
    case Op::InterpolateAtSample:
    case Op::InterpolateAtOffset: isolate_copy(shader, id); return false;
    default: return follow_operand_types(shader, id);
  }
}

}  // namespace sheen
