// What expressions, statements and functions ask about declarations.
#pragma once

#include <optional>
#include <vector>

#include "glsl/check/checker.h"
#include "glsl/parse/syntax.h"

namespace sheen::glsl {

// The meaning of a name at this place. It declares a built-in variable or constant when it is first named, and reports
// an extension that one lacks. It says nothing about an unknown name.
Symbol look_up(Checker& checker, Name name, Location location);
// For "did you mean": the names in scope, and the built-in variables of this stage.
std::vector<std::string_view> visible_names(const Checker& checker);
// Tell this of each `.member` of a block: a built-in member may need an extension.
void check_member_use(Checker& checker, const Member& member, Location location);

// Tell this of each index into an unsized array: the constant, or nothing for a variable index. It reports an index
// that the array may not have. Bounds of sized arrays are the caller's to check.
void note_index(Checker& checker, const Type* array, std::optional<uint32_t> index, Location location);

// The precision of a type that is declared without one, here.
Precision default_precision(const Checker& checker, const Type* type);

// A variable that is in no scope yet.
Variable* make_variable(Checker& checker, Name name, Location location, const Type* type, const Qualifiers& qualifiers);

// Use these in place of Scopes::enter and leave: precision statements have scopes too.
void enter_scope(Checker& checker);
void leave_scope(Checker& checker);

}  // namespace sheen::glsl
