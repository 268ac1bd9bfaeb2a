#include "glsl/check/declarations.h"
#include "glsl/check/resolve_type.h"

namespace sheen::glsl {
namespace {

// The type whose `precision` statement applies; null for one that takes no precision.
const Type* precision_family(const Type* type) {
  type = without_arrays(type);
  if (type->is_basic() || type->is_cooperative_matrix()) {
    if (type->base == Base::Float) return float_type();
    return type->base == Base::Int || type->base == Base::Uint ? int_type() : nullptr;
  }
  return type->kind >= TypeKind::Sampler && type->kind <= TypeKind::Attachment ? type : nullptr;
}

Precision initial_precision(const Dialect& dialect, const Type* family) {
  if (!dialect.es) return Precision::High;
  if (!family->is_opaque()) {
    if (dialect.stage != Stage::Fragment) return Precision::High;
    return family == int_type() ? Precision::Medium : Precision::None;
  }
  const bool is_plain = family->image == ImageShape{.dim = Dim::D2} || family->image == ImageShape{.dim = Dim::Cube};
  const bool samples_floats =
      family->kind != TypeKind::Image && family->kind < TypeKind::SubpassInput && family->base == Base::Float;
  return is_plain && samples_floats ? Precision::Low : Precision::None;
}

}  // namespace

Precision default_precision(const Checker& checker, const Type* type) {
  const Type* family = precision_family(type);
  if (family == nullptr) return Precision::None;
  const auto stated = checker.declared.precisions.find(family);
  return stated != checker.declared.precisions.end() ? stated->second : initial_precision(checker.dialect, family);
}

Precision check_precision(Checker& checker, Precision written, const Type* type, Location location) {
  const Type* family = precision_family(type);
  if (family == nullptr) {
    if (written != Precision::None && !type->is_error())
      checker.messages.error(location, "'{}' takes no precision qualifier", type_name(checker.names, type));
    return Precision::None;
  }
  if (written != Precision::None) return written;
  const Precision found = default_precision(checker, type);
  if (found != Precision::None) return found;
  checker.messages.error(location, "'{0}' has no default precision here; add `precision mediump {0};` or a qualifier",
                         type_name(checker.names, family));
  return checker.declared.precisions[family] = Precision::Medium;  // one missing line is one mistake
}

void declare_default_precision(Checker& checker, const syntax::Precision& declaration) {
  const Type* type = resolve_type(checker, declaration.type);
  if (type->is_error()) return;
  if (precision_family(type) != type) {
    checker.messages.error(declaration.type.location,
                           "a precision statement takes 'float', 'int' or an opaque type, not '{}'",
                           type_name(checker.names, type));
    return;
  }
  DeclarationState& state = checker.declared;
  if (!checker.scopes.is_global())
    state.replaced_precisions.push_back({type, default_precision(checker, type), checker.scopes.depth()});
  state.precisions[type] = precision_named(declaration.precision);
}

void enter_scope(Checker& checker) { checker.scopes.enter(); }

void leave_scope(Checker& checker) {
  checker.scopes.leave();
  std::vector<ReplacedPrecision>& replaced = checker.declared.replaced_precisions;
  for (; !replaced.empty() && replaced.back().depth > checker.scopes.depth(); replaced.pop_back())
    checker.declared.precisions[replaced.back().type] = replaced.back().precision;
}

}  // namespace sheen::glsl
