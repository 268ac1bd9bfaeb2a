// The sizes of arrays: written, implied by indices, or set by the stage's primitive.
#pragma once

#include <optional>

#include "glsl/check/checker.h"

namespace sheen::glsl {

// A constant of at least `least`, which may depend on specialisation constants. Nothing after a message.
std::optional<Extent> check_extent(Checker& checker, const syntax::Expression& written, uint32_t least,
                                   std::string_view what);
// The same for a constant expression of one integer that has been checked.
std::optional<Extent> to_extent(Checker& checker, Expression* size, uint32_t least, std::string_view what);
// Appends words that are equal for two constant expressions if they compute the same in the same way.
void append_form(const Expression& expression, std::vector<uint64_t>& form);

// Wraps the type in these levels of arrays. Each `[]`, in the type too, is a new unsized array.
const Type* with_array_sizes(Checker& checker, const Type* type, syntax::ArraySizes sizes);
// Whether a level of arrays has no size, the outermost aside.
bool has_unsized_inner_level(const Type* type);

// Whether a variable may be an array whose outermost level has no size.
bool may_be_unsized(const Checker& checker, const Variable& variable);

// Gives an unsized array its size, and reports an earlier index beyond it.
const Type* fix_size(Checker& checker, const Type* unsized, Extent length, Name name, Location location);

// Whether an input or output has an outer array with one element for each vertex or primitive.
bool is_arrayed_interface(Stage stage, const Qualifiers& qualifiers);
// Sizes such a variable, or checks its size: now if the shader has said how many there are, and otherwise later.
void add_arrayed_interface(Checker& checker, Variable& variable);
void size_arrayed_interfaces(Checker& checker);

}  // namespace sheen::glsl
