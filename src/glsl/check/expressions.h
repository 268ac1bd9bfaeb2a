// From the syntax of an expression to its typed tree. A mistake is reported, and gives an Error node.
#pragma once

#include <optional>
#include <string_view>

#include "glsl/check/tree.h"
#include "glsl/parse/syntax.h"

namespace sheen::glsl {

struct Checker;

// For an expression whose value is used.
Expression* check_expression(Checker& checker, const syntax::Expression& syntax);
// For one that may be `writeonly`. As in glslang, so may an argument, a condition, an index and a returned value.
Expression* check_unread(Checker& checker, const syntax::Expression& syntax);

// An expression or a list in braces, converted to the declared type. If that has unsized arrays, the result's type has
// their sizes.
Expression* check_initializer(Checker& checker, const syntax::Expression& syntax, const Type* declared);

// A constant expression that is one integer, specialisation constants included. `what` is the subject of the message.
Expression* check_integer_constant(Checker& checker, const syntax::Expression& syntax, std::string_view what);
// The same where specialisation constants will not do. Nothing after a message.
std::optional<int64_t> check_known_integer(Checker& checker, const syntax::Expression& syntax, std::string_view what);

}  // namespace sheen::glsl
