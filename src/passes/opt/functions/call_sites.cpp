#include "passes/opt/functions/call_sites.h"

#include <algorithm>

#include "ir/annotations.h"
#include "ir/walk.h"

namespace sheen {

CallSites::CallSites(Shader& shader) : shader_(shader), graph_(shader) {
  for (const Id function : shader.functions) {
    for_each_in_function(shader, function, [&](Id id) {
      if (shader.op(id) == Op::FunctionCall) sites_[callee_of(shader[id])].push_back({id, function});
    });
  }
}

bool CallSites::may_change_signature(Id function) const {
  return !graph_.is_root(function) && !has_any_decoration(shader_, function) &&
         std::ranges::none_of(of(function), [&](CallSite site) { return has_any_decoration(shader_, site.call); });
}

}  // namespace sheen
