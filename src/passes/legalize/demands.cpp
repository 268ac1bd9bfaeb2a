// Overrules the hints and budgets that keep something illegal from meeting the constants that would settle it.
#include <utility>
#include <vector>

#include "analysis/growth.h"
#include "ir/walk.h"
#include "passes/legalize/illegal.h"
#include "passes/legalize/legalize.h"

namespace sheen {
namespace {

template <class Mask>
bool demand(Inst& inst, Mask wanted, Mask opposite) {
  const uint32_t control = (inst.literal(0) & ~static_cast<uint32_t>(opposite)) | static_cast<uint32_t>(wanted);
  return std::exchange(inst.literals()[0], control) != control;
}

// For each illegal instruction, the innermost loop around it that does not yet ask to be unrolled.
struct LoopFinder {
  const Shader& shader;
  std::vector<Id> open;
  std::vector<Id> found;

  void visit(Id id) {
    if (shader.op(id) == Op::Loop && !asks_for(shader[id], spv::LoopControlMask::Unroll)) open.push_back(id);
    if (!open.empty() && is_illegal(shader, id)) found.push_back(open.back());
  }
  void leave(Id construct) {
    if (open.empty() || open.back() != construct) return;
    open.pop_back();
    // Its results stand after it.
    for (const Id param : params_of(shader, construct)) {
      if (is_illegal(shader, param)) found.push_back(construct);
    }
  }
};

}  // namespace

bool demand_inlining(PassContext& context) {
  Shader& shader = context.shader;
  if (inlining_passes_limit(shader, context.analyses.call_graph()))
    fail<IllegalShaderError>("inlining every call would add more than the limit of {} instructions",
                             limits::inlined_size);
  bool progress = false;
  for (const Id function : shader.functions) {
    if (context.analyses.call_graph().call_count(function) == 0) continue;
    progress |= demand(shader[function], spv::FunctionControlMask::Inline, spv::FunctionControlMask::DontInline);
  }
  return progress;
}

bool demand_unrolling(PassContext& context, Id function) {
  Shader& shader = context.shader;
  LoopFinder finder{shader, {}, {}};
  walk(shader, body_of(shader, function), finder);
  for (const Id loop : finder.found)
    demand(shader[loop], spv::LoopControlMask::Unroll, spv::LoopControlMask::DontUnroll);
  return !finder.found.empty();
}

}  // namespace sheen
