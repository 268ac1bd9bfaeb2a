// A call of a built-in function, once its overload is chosen.
#pragma once

#include "glsl/builtins/table.h"
#include "glsl/check/tree.h"

namespace sheen::glsl {

struct Checker;

class BuiltinCall {
 public:
  explicit BuiltinCall(const Expression& call) : node(call), overload(all_overloads()[call.builtin]) {}

  const Expression& node;
  const Overload& overload;

  Form form() const { return overload.recipe().form; }
  Op op() const { return overload.recipe().op; }
  std::string_view name() const { return overload.name(); }
  size_t size() const { return node.operands.size(); }
  bool has(Role role) const { return overload.has(role); }

  const Expression& argument(size_t index) const { return node.operand(index); }
  const Expression& argument(Role role) const { return node.operand(overload.find(role)); }
  // The value of a constant integer or bool; 0 if the overload has no such parameter.
  uint32_t number(Role role) const { return has(role) ? static_cast<uint32_t>(argument(role).values[0].bits) : 0; }
};

// The storage of the variable whose location a parameter gives, or Local for any other role.
constexpr Storage storage_named_by(Role role) {
  switch (role) {
    case Role::Payload: return Storage::RayPayload;
    case Role::Callable: return Storage::CallableData;
    case Role::Attributes: return Storage::HitObjectAttribute;
    case Role::AttributesNV: return Storage::HitObjectAttributeNV;
    default: return Storage::Local;
  }
}

// Whether neighbouring invocations form the quads that derivatives need.
bool has_derivatives(const Checker& checker);

// These report what the types alone do not forbid. The first calls the others.
void check_argument_rules(Checker& checker, const BuiltinCall& call);
void check_texture_rules(Checker& checker, const BuiltinCall& call);
void check_atomic_rules(Checker& checker, const BuiltinCall& call);
void check_memory_semantics(Checker& checker, const BuiltinCall& call);
void check_matrix_rules(Checker& checker, const BuiltinCall& call);

// A constant, or null if the call has to wait until the shader runs.
Expression* fold_builtin_call(Checker& checker, const BuiltinCall& call);

}  // namespace sheen::glsl
