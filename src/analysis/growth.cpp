#include "analysis/growth.h"

#include <algorithm>
#include <ranges>

#include "ir/walk.h"

namespace sheen {

bool inlining_passes_limit(Shader& shader, const CallGraph& calls, const SideTable<bool>& kept) {
  if (std::ranges::none_of(calls.bottom_up(), [&](Id function) { return calls.call_count(function) > 1; }))
    return false;
  SideTable<uint64_t> paths;  // to a function, from those that stay
  uint64_t added = 0;
  for (const Id function : std::views::reverse(calls.bottom_up())) {
    const uint64_t copies = kept.get(function) ? 1 : paths.get(function) + (calls.is_root(function) ? 1 : 0);
    for_each_in_function(shader, function, [&](Id id) {
      const Inst& inst = shader[id];
      if (inst.op == Op::FunctionCall) paths[callee_of(inst)] += copies;
      if (inst.op != Op::Block && !inst.has(Trait::Weak)) added += copies - 1;
    });
    if (added > limits::inlined_size) return true;
  }
  return false;
}

}  // namespace sheen
