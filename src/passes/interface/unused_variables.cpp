#include "analysis/resources.h"
#include "ir/walk.h"
#include "passes/interface/interface.h"

namespace sheen {

bool remove_unused_variables(PassContext& context, const LoweringOptions::UnusedVariables& options) {
  Shader& shader = context.shader;
  SideTable<bool> used;
  const auto note_uses = [&](Id id) {
    if (shader[id].has(Trait::Weak) || shader[id].removed()) return;
    for (const Id operand : shader[id].operands()) used[operand] = true;
  };
  for (const Id id : shader.globals) note_uses(id);
  for_each_in_shader(shader, note_uses);

  bool progress = false;
  for (const Id variable : global_variables(shader, options.modes)) {
    const bool is_written = mode_of(shader, variable) == Mode::Output && !shader[variable].operands().empty();
    if (used.get(variable) || is_written) continue;
    shader.remove(variable);
    progress = true;
  }
  return progress;
}

}  // namespace sheen
