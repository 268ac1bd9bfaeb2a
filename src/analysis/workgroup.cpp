#include "analysis/workgroup.h"

#include "ir/entry_points.h"
#include "ir/types.h"

namespace sheen {

std::optional<WorkgroupSize> find_workgroup_size(const Shader& shader, Id entry_function) {
  const auto from_constants = [](Id x, Id y, Id z) {
    return WorkgroupSize{{{.constant = x}, {.constant = y}, {.constant = z}}};
  };
  std::optional<WorkgroupSize> size;
  for (const Id id : shader.execution_modes) {
    const Inst& mode = shader[id];
    if (mode.removed() || mode.operand(0) != entry_function) continue;
    if (execution_mode_of(mode) == spv::ExecutionMode::LocalSize)
      size = WorkgroupSize{{{mode.literal(1)}, {mode.literal(2)}, {mode.literal(3)}}};
    if (execution_mode_of(mode) == spv::ExecutionMode::LocalSizeId)
      size = from_constants(mode.operand(1), mode.operand(2), mode.operand(3));
  }
  for (const Id id : shader.globals) {
    if (!is_workgroup_size(shader, id) || lane_count(shader, shader.type_of(id)) != 3) continue;
    const std::span<const Id> parts = shader[id].operands();
    if (shader.op(id) == Op::SpecConstantOp || parts.empty()) {
      size = WorkgroupSize{{{0, id, 0}, {0, id, 1}, {0, id, 2}}};
    } else {
      size = from_constants(parts.front(), parts[parts.size() / 2], parts.back());  // a replicated composite has one
    }
  }
  return size;
}

}  // namespace sheen
