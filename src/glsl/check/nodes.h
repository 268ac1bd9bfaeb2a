// Makes the nodes of the typed tree, and answers simple questions about them.
#pragma once

#include <optional>

#include "glsl/check/tree.h"
#include "support/id.h"

namespace sheen::glsl {

struct Checker;

// Copies the list of operands, and takes `has_effects` from them. The rest is the caller's to fill in.
Expression* make_expression(Checker& checker, ExpressionKind kind, Location location, const Type* type,
                            ListView<Expression*> operands = {});
// What stands for an expression whose mistake has been reported.
Expression* make_error(Checker& checker, Location location);
// Shares the values, which must outlive the tree.
Expression* make_constant_view(Checker& checker, Location location, const Type* type, const Component* values);
// Copies the values.
Expression* make_constant(Checker& checker, Location location, const Type* type, ListView<Component> values);
Expression* make_int_constant(Checker& checker, Location location, int32_t value);
// A use of the variable: its value if that is known now, and otherwise a Variable node.
Expression* make_variable_use(Checker& checker, Location location, Variable& variable);
Statement* make_statement(Checker& checker, StatementKind kind, Location location);

// The value of a Constant that is one integer, of any type.
std::optional<int64_t> integer_value(const Expression& expression);

// What a constant expression gives with the default values of specialisation constants: a Constant, or else an Error.
Expression* with_default_values(Checker& checker, Expression* expression);

// The variable that an expression is a part of, through members, indices and swizzles. Null if there is none, as behind
// a buffer reference.
Variable* root_variable(const Expression& expression);
// The qualifiers of that variable, and of each block and member on the way.
QualifierSet access_qualifiers(const Expression& expression);
// The storage of that variable: Buffer behind a reference, and Local for a temporary.
Storage storage_of(const Expression& expression);

}  // namespace sheen::glsl
