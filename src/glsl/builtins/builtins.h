// The built-in functions: what the checker and the emitter call. `functions/*.def` describes them.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "glsl/check/checker.h"
#include "glsl/check/tree.h"
#include "glsl/emit/emitter.h"

namespace sheen::glsl {

// Whether any version, stage or extension has a built-in function of this name.
bool is_builtin_function(std::string_view name);

// For "did you mean".
std::vector<std::string_view> builtin_function_names();

// Whether the shader can call an overload of `name` that takes exactly these arguments. A shader's own function of
// that name wins over any built-in that needs a conversion.
bool has_exact_builtin(Checker& checker, std::string_view name, std::span<Expression* const> arguments);

// Chooses the overload, converts the arguments and checks their rules. The result is a constant if the call folds, an
// erroneous expression after a message, and otherwise a BuiltinCall. The arguments are checked, and none is erroneous.
Expression* check_builtin_call(Checker& checker, Location location, std::string_view name,
                               std::span<Expression* const> arguments);

// Evaluates the arguments from left to right, then the call. Gives no id for a function that returns nothing.
Id emit_builtin_call(Emitter& emitter, const Expression& node);

}  // namespace sheen::glsl
