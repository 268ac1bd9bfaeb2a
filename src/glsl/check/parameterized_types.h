// The types that take parameters: cooperative matrices, long vectors, and the layouts and views of tensors.
#pragma once

#include "glsl/check/checker.h"

namespace sheen::glsl {

// `family` is the type of the keyword alone.
const Type* resolve_cooperative_matrix(Checker& checker, const syntax::TypeSpecifier& specifier, const Type* family);
const Type* resolve_long_vector(Checker& checker, const syntax::TypeSpecifier& specifier);
const Type* resolve_tensor_type(Checker& checker, const syntax::TypeSpecifier& specifier, TypeKind kind);

}  // namespace sheen::glsl
