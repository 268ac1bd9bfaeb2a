// The types in a signature.
#pragma once

#include "description.h"

namespace builtins {

// The shape that a signature names, such as 2DArray. Its other types may depend on it.
Shape find_shape(const Strings& signature);
bool has_property(const Shape& shape, const std::string& property);

// Reads qualifiers and a type.
Parameter read_type(Tokens& tokens, const Shape& shape);

// Which choice of `{F,S,U,B}` a type takes.
size_t class_of(const Parameter& parameter);

}  // namespace builtins
