#include "passes/lower/plain_types.h"

#include <algorithm>
#include <iterator>
#include <vector>

#include "ir/annotations.h"
#include "ir/placement.h"
#include "ir/types.h"

namespace sheen {
namespace {

bool declares_layout(const Shader& shader, Id type) {
  using enum spv::Decoration;
  return has_decoration_within(shader, type, {Block, BufferBlock, Offset, ArrayStride, MatrixStride});
}

}  // namespace

PlainTypes::PlainTypes(Shader& shader) : shader_(shader) {
  if (shader.version < spirv_version(1, 5)) return;
  for (const Id type : shader.globals) {
    if (!is_aggregate(shader, type)) continue;
    has_layout_[type] = declares_layout(shader, type) ||
                        std::ranges::any_of(shader[type].operands(), [&](Id part) { return has_layout_.get(part); });
  }
}

// The operands of a SpecConstantOp are not its parts, so it has no twin.
bool PlainTypes::needs_twin(Id global) const {
  const Inst& inst = shader_[global];
  return !twins_.get(global) && inst.op != Op::SpecConstantOp && has_layout_.get(inst.type ? inst.type : global);
}

Id PlainTypes::twin_of(Id global) {
  for (std::vector<Id> pending{global}; !pending.empty();) {
    const Id next = pending.back();
    if (needs_twin(next)) {
      const Inst& inst = shader_[next];
      if (needs_twin(inst.type)) pending.push_back(inst.type);
      std::ranges::copy_if(inst.operands(), std::back_inserter(pending), [&](Id part) { return needs_twin(part); });
      if (pending.back() != next) continue;
      twins_[next] = make_twin(next);
    }
    pending.pop_back();
  }
  return twins_.get(global) ? twins_.get(global) : global;
}

Id PlainTypes::make_twin(Id global) {
  const Inst& inst = shader_[global];
  std::vector<Id> parts;
  for (const Id part : inst.operands()) parts.push_back(twins_.get(part) ? twins_.get(part) : part);
  const Id type = twins_.get(inst.type);
  return is_interned_op(inst.op) ? shader_.intern(inst.op, type, parts) : shader_.add_global(inst.op, type, parts);
}

}  // namespace sheen
