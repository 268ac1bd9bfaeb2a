// From type specifiers to types. declarations.h has the part that expressions use.
#pragma once

#include "glsl/check/written_qualifiers.h"

namespace sheen::glsl {

// Null unless the name is one of GLSL's own types in some version or extension.
const TypeKeyword* find_type_keyword(Checker& checker, Name name);

// The type of an image, or of an array of images, with this format. Any other type is itself.
const Type* with_format(Checker& checker, const Type* type, spv::ImageFormat format);

// Makes a struct or block, and reports members of one name.
const Type* make_structure(Checker& checker, TypeKind kind, const Structure& body);
void check_member_names(Checker& checker, const Type* type);
// The type of one declarator in a struct or block.
const Type* check_member_type(Checker& checker, const Type* line_type, const syntax::Declarator& declarator);
const Type* resolve_member_line(Checker& checker, const syntax::Variables& line);

// What the qualifier says, or else the default. It reports a precision that is out of place, or missing in GLSL ES.
Precision check_precision(Checker& checker, Precision written, const Type* type, Location location);
void declare_default_precision(Checker& checker, const syntax::Precision& declaration);

// Reports an 8- or 16-bit type whose arithmetic is not enabled. `place` completes "a 16-bit float in ...".
void check_narrow_variable(Checker& checker, const Type* type, Location location, std::string_view place);

}  // namespace sheen::glsl
