// Removes the functions that no entry point or export reaches, so that no later pass spends time on them.
#include "passes/opt/passes.h"

namespace sheen {

bool remove_dead_functions(PassContext& context) {
  Shader& shader = context.shader;
  if (shader.functions.size() == 1 && !shader.entry_points.empty()) return false;
  const CallGraph& calls = context.analyses.call_graph();
  return std::erase_if(shader.functions, [&](Id function) {
           if (calls.is_reachable(function)) return false;
           shader.remove(function);
           return true;
         }) > 0;
}

}  // namespace sheen
