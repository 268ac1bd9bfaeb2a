#include "execute/interpreter/workgroup.h"
#include "ir/annotations.h"
#include "support/bits.h"

namespace sheen::run::cpu {
namespace {

using Components = std::array<uint32_t, 4>;

Components components_of(std::array<uint32_t, 3> vector) { return {vector[0], vector[1], vector[2]}; }

std::optional<Components> built_in_value(spv::BuiltIn built_in, const Subgroup& group, uint32_t lane) {
  const Workgroup& workgroup = *group.workgroup;
  const Program& program = workgroup.program;
  const uint32_t invocation = group.first_invocation + lane;
  const auto ballot = [&](Mask mask) {
    mask &= low_mask(group.lanes);
    return Components{static_cast<uint32_t>(mask), static_cast<uint32_t>(mask >> 32)};
  };
  switch (built_in) {
    case spv::BuiltIn::NumWorkgroups: return components_of(workgroup.resources.groups);
    case spv::BuiltIn::WorkgroupSize: return components_of(program.local_size);
    case spv::BuiltIn::WorkgroupId: return components_of(workgroup.id);
    case spv::BuiltIn::LocalInvocationId: return components_of(workgroup.local_id(invocation));
    case spv::BuiltIn::GlobalInvocationId: {
      Components global = components_of(workgroup.local_id(invocation));
      for (size_t axis = 0; axis < 3; ++axis) global[axis] += workgroup.id[axis] * program.local_size[axis];
      return global;
    }
    case spv::BuiltIn::LocalInvocationIndex: return Components{invocation};
    case spv::BuiltIn::SubgroupSize: return Components{group.lanes};
    case spv::BuiltIn::NumSubgroups: return Components{(program.invocations() + group.lanes - 1) / group.lanes};
    case spv::BuiltIn::SubgroupId: return Components{invocation / group.lanes};
    case spv::BuiltIn::SubgroupLocalInvocationId: return Components{lane};
    case spv::BuiltIn::SubgroupEqMask: return ballot(lane_bit(lane));
    case spv::BuiltIn::SubgroupGeMask: return ballot(~low_mask(lane));
    case spv::BuiltIn::SubgroupGtMask: return ballot(~low_mask(lane + 1));
    case spv::BuiltIn::SubgroupLeMask: return ballot(low_mask(lane + 1));
    case spv::BuiltIn::SubgroupLtMask: return ballot(low_mask(lane));
    case spv::BuiltIn::DeviceIndex:
    case spv::BuiltIn::HelperInvocation: return Components{};
    default: return std::nullopt;
  }
}

}  // namespace

void set_built_ins(Subgroup& group) {
  const Program& program = group.workgroup->program;
  for (const Global& global : program.globals) {
    if (global.mode != Mode::Input) continue;
    const spv::BuiltIn built_in = built_in_of(program.shader, global.variable);
    if (!built_in_value(built_in, group, 0)) {
      if (program.stage != spv::ExecutionModel::GLCompute) continue;
      fail<Unsupported>("the cpu device has no value for the input {}", describe(program.shader, global.variable));
    }
    const uint32_t rows = std::min(program.types[global.type].rows, 4U);
    for (uint32_t lane = 0; lane < group.lanes; ++lane) {
      const Components value = *built_in_value(built_in, group, lane);
      for (uint32_t offset = 0; offset < rows; ++offset) group.row(global.row + offset)[lane] = value[offset];
    }
    group.set_undefined(global.row, rows, 0);
  }
}

}  // namespace sheen::run::cpu
