#include "analysis/growth.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "ir/walk.h"

namespace sheen {

bool inlining_passes_limit(Shader& shader, const CallGraph& calls, const SideTable<bool>& kept) {
  SideTable<uint64_t> paths;  // to a function, from those that stay
  uint64_t added = 0;
  for (const Id function : std::views::reverse(calls.bottom_up())) {
    const uint64_t copies = kept.get(function) ? 1 : paths.get(function) + (calls.is_root(function) ? 1 : 0);
    for (const Id callee : calls.callees_of(function)) paths[callee] += copies;
    if (copies == 1) continue;
    for_each_in_function(std::as_const(shader), function, [&](Id id) {
      if (shader.op(id) != Op::Block && !shader[id].has(Trait::Weak)) added += copies - 1;
    });
    if (added > limits::inlined_size) return true;
  }
  return false;
}

}  // namespace sheen
