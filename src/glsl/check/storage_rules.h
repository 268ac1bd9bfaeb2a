// What a global variable or block may be, given its storage qualifier.
#pragma once

#include "glsl/check/written_qualifiers.h"

namespace sheen::glsl {

// Checks its qualifiers and type, and adds it to the shader's globals.
void add_global(Checker& checker, const WrittenQualifiers& written, Variable& variable);

// For a constant that has its value and its constant_id.
void make_specialization_constant(Checker& checker, Variable& variable, Location location);

// For an input or output, or a member of a block of them. `qualifiers` include what it inherits.
void check_interface_type(Checker& checker, const Qualifiers& qualifiers, const Type* type, Location location);
// Reports interpolation and the like where this storage and stage have none.
void check_interface_qualifiers(Checker& checker, const WrittenQualifiers& written, Storage storage);
void check_invariant(Checker& checker, const WrittenQualifiers& written, Storage storage);
// Reports an opaque type in a variable that is not a uniform.
void check_plain_variable_type(Checker& checker, const Variable& variable);

}  // namespace sheen::glsl
