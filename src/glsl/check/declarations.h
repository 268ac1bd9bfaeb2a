// What expressions, statements and functions ask about declarations.
#pragma once

#include <optional>
#include <vector>

#include "glsl/check/checker.h"
#include "glsl/parse/syntax.h"

namespace sheen::glsl {

// Any declaration but a function's, in any scope. Gives the variables that it adds, in order. Each one's `initializer`
// is checked and converted; one that has a `value` needs no memory.
std::vector<Variable*> declare(Checker& checker, const syntax::Declaration& declaration);
std::vector<Variable*> declare_variables(Checker& checker, const syntax::Variables& declaration);

// A parameter, in no scope yet. It ignores a default argument.
Variable* check_parameter(Checker& checker, const syntax::Parameter& parameter);
// Adds a named variable to the current scope, unless its name is reserved or taken, which it reports.
void add_to_scope(Checker& checker, Variable& variable);
// Reports a name that already has a meaning in the current scope.
bool check_name_is_free(Checker& checker, Name name, Location location);
// Reports a name that a shader may not declare: a type's keyword, or one that starts with "gl_".
bool check_new_name(Checker& checker, Name name, Location location);

struct QualifiedType {
  const Type* type = nullptr;
  Qualifiers qualifiers;
};
// It skips spirv_instruction(...).
QualifiedType check_return_type(Checker& checker, const syntax::Function& function);

// Whether the name is a type here, as the callee of a constructor is.
bool is_type_name(Checker& checker, Name name, Location location);
// With its array sizes; `[]` gives an unsized array. It reports an unknown name, and an extension that is missing.
const Type* resolve_type(Checker& checker, const syntax::TypeSpecifier& specifier);

// A TensorLayout or TensorView. The parameters that are left out get their defaults; wrong ones are reported.
const Type* tensor_type(Checker& checker, Location location, TypeKind kind, std::span<Expression* const> parameters);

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

// Whether a syntax error may have swallowed the declaration of this name, so that its being unknown is no news.
bool was_skipped(const Checker& checker, Name name);

// The precision of a type that is declared without one, here.
Precision default_precision(const Checker& checker, const Type* type);

// The rayPayloadEXT, callableDataEXT or hitObjectAttribute variable at a location, incoming ones too; null if none.
Variable* variable_at_location(const Checker& checker, Storage storage, uint32_t location);

// A variable that is in no scope yet.
Variable* make_variable(Checker& checker, Name name, Location location, const Type* type, const Qualifiers& qualifiers);

// Use these in place of Scopes::enter and leave: precision statements have scopes too.
void enter_scope(Checker& checker);
void leave_scope(Checker& checker);

}  // namespace sheen::glsl
