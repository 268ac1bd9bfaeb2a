// The typing of operators. Operands are checked already. If one is erroneous, so is the result, with no message.
#pragma once

#include "glsl/check/tree.h"
#include "glsl/parse/syntax.h"

namespace sheen::glsl {

struct Checker;

Expression* check_unary(Checker& checker, Location location, syntax::Operator op, Expression* operand);
// Any but the comma.
Expression* check_binary(Checker& checker, Location location, syntax::Operator op, Expression* left, Expression* right);
// `op` is None for `=`.
Expression* check_assignment(Checker& checker, Location location, syntax::Operator op, Expression* target,
                             Expression* value);
Expression* check_conditional(Checker& checker, Location location, Expression* condition, Expression* if_true,
                              Expression* if_false);

// Reports it, and gives an Error, unless it is one bool.
Expression* require_condition(Checker& checker, Expression* condition);

// Whether values of the type can be copied or compared as a whole. If not, it says why the operator cannot.
bool check_copyable(Checker& checker, const Type* type, Location location, std::string_view op);

}  // namespace sheen::glsl
