// `precise` spreads backward: from a variable to what is assigned to it anywhere, and on to the variables in that.
// It does not enter the functions that are called.
#pragma once

#include "glsl/check/tree.h"

namespace sheen::glsl {

struct Checker;

// `value` is stored to `target`, or is the assignment that does so.
void note_definition(Checker& checker, const Expression& target, Expression& value);
void note_definition(Checker& checker, Variable& variable, Expression& value);
void note_precise_result(Checker& checker, Expression& value);

// Sets Expression::is_precise.
void spread_precise(Checker& checker);

}  // namespace sheen::glsl
