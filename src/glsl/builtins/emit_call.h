// A call of a built-in function whose arguments have been evaluated.
#pragma once

#include <vector>

#include "glsl/builtins/call.h"
#include "glsl/emit/emitter.h"
#include "glsl/emit/places.h"

namespace sheen::glsl {

class EvaluatedCall : public BuiltinCall {
 public:
  // Evaluates the arguments from left to right.
  EvaluatedCall(Emitter& with, const Expression& call);

  Emitter& emitter;
  Shader& shader;
  Builder& builder;

  // An argument that is passed as a pointer, or is `out`, has only a place.
  Id value(size_t index) const { return values_[index]; }
  Id value(Role role) const { return has(role) ? values_[overload.find(role)] : Id{}; }
  const MemoryPlace& place(size_t index) const { return places_[index]; }
  const MemoryPlace& place(Role role) const { return places_[overload.find(role)]; }

  // What the recipe lists.
  SmallVector<Id> ids() const;
  SmallVector<uint32_t> literals() const;

  // Emits the instruction that computes the call, stores what belongs in `out` arguments, and gives the result.
  Id finish(Op op, Ids operands, Words words = {}) const;

 private:
  Id evaluate(const BuiltinParameter& parameter, const Expression& argument) const;
  const Type* type_written_to(size_t index) const;

  SmallVector<Id> values_;
  std::vector<MemoryPlace> places_;  // empty if no argument has one
};

// SPIR-V ends a string at its first zero byte.
Id emit_string(Emitter& emitter, const Expression& string);

Id emit_sampling(const EvaluatedCall& call);
Id emit_texel_access(const EvaluatedCall& call);
Id emit_image_query(const EvaluatedCall& call);

Id emit_atomic(const EvaluatedCall& call);
Id emit_barrier(const EvaluatedCall& call);

Id emit_matrix_access(const EvaluatedCall& call);
Id emit_matrix_product(const EvaluatedCall& call);

}  // namespace sheen::glsl
