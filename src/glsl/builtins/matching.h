// How the arguments of a call fit the overloads of a built-in function.
#pragma once

#include "glsl/builtins/table.h"
#include "glsl/check/tree.h"

namespace sheen::glsl {

struct Checker;

using Arguments = std::span<Expression* const>;

bool fits_exactly(const BuiltinParameter& parameter, const Expression& argument);
// Exactly, or by an implicit conversion.
bool fits(const Checker& checker, const BuiltinParameter& parameter, const Expression& argument);

// Whether the version and the stage have the overload. It may still need an extension.
bool exists_in(const Dialect& dialect, const Overload& overload);

// For a parameter or result that is_numeric().
const Type* numeric_type(Checker& checker, const BuiltinParameter& parameter);

// As a declaration would spell them: "ivec2[4]", "float dot(vec3 x, vec3 y)".
std::string spelled_type(Checker& checker, const BuiltinParameter& parameter);
std::string spelled_signature(Checker& checker, const Overload& overload);

// Says why no overload of this version and stage takes the arguments, and lists the closest.
void report_no_overload(Checker& checker, Location location, std::span<const Overload> overloads, Arguments arguments);

}  // namespace sheen::glsl
