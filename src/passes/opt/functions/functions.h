// The passes that work across calls (docs/internals/architecture.md).
#pragma once

#include <functional>

#include "passes/edit/pass_context.h"

namespace sheen {

using FunctionSet = SideTable<bool>;
using FunctionAction = std::function<void(Id function)>;

// Like inline_functions(), but the functions in `kept` stay out of line whatever their number of calls.
bool inline_all_but(PassContext& context, FunctionSet kept, const FunctionAction& prepare);
// Inlines the functions that have one call, or a signature that only inlining makes legal.
bool inline_unshared_functions(PassContext& context, const FunctionAction& optimise);
// Inlines the functions that are smaller so, or not legal otherwise. It expects optimised code.
bool inline_where_smaller(PassContext& context, const FunctionAction& optimise);

bool promote_parameters(PassContext& context);
bool trim_signatures(PassContext& context);
bool merge_functions(PassContext& context);

}  // namespace sheen
