// The optimisation passes. Each file of this folder says what its pass does; passes/manager/pass_table.cpp names them.
#pragma once

#include <functional>

#include "passes/edit/pass_context.h"

namespace sheen {

bool remove_dead_functions(PassContext& context);
// `prepare` is called on each function that is about to be copied, once its own calls are inlined.
bool inline_functions(PassContext& context, const std::function<void(Id function)>& prepare);
bool lower_global_vars_to_local(PassContext& context);
bool remove_dead_variables(PassContext& context);

bool split_variables(PassContext& context, Id function);
bool promote_variables(PassContext& context, Id function);
// Leaves the variables that carry a value from one iteration to the next, so that loops keep the form of their source.
bool promote_uncarried_variables(PassContext& context, Id function);
bool select_elements(PassContext& context, Id function);
bool dissolve_scopes(PassContext& context, Id function);
bool convert_ifs(PassContext& context, Id function);
bool merge_branches(PassContext& context, Id function);
bool hoist_values(PassContext& context, Id function);
bool sink_loads(PassContext& context, Id function);
bool propagate_constants(PassContext& context, Id function);
bool forward_array_copies(PassContext& context, Id function);
bool shrink_loads(PassContext& context, Id function);
bool merge_returns(PassContext& context, Id function);
bool remove_dead_code(PassContext& context, Id function);

// What to do with the loops that ask to be unrolled.
struct Unrolling {
  bool may_grow = true;   // by a little, unless the level is for size
  bool any_size = false;  // as legalisation may need
};
bool unroll_loops(PassContext& context, Id function, const Unrolling& options);

// The parts of the one walk that does most of the work.
enum class Simplification : uint8_t {
  Copies = 1 << 0,
  Constants = 1 << 1,
  Rules = 1 << 2,
  Composites = 1 << 3,
  ValueNumbers = 1 << 4,
  Memory = 1 << 5,
  Branches = 1 << 6,
  All = (1 << 7) - 1,
};
template <>
inline constexpr bool is_bit_enum<Simplification> = true;
bool simplify(PassContext& context, Id function, BitSet<Simplification> parts);

// Removes the capabilities and extensions that the written module will not need (docs/reference/optimisation.md).
bool remove_unused_capabilities(Shader& shader);

}  // namespace sheen
