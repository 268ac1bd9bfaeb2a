#include "reports/lint/invocation_ids.h"

#include "analysis/memory.h"
#include "analysis/workgroup.h"
#include "ir/walk.h"

namespace sheen::linting {

InvocationIds::InvocationIds(const Shader& shader, Id entry_function) : shader_(shader) {
  const std::optional<WorkgroupSize> size = find_workgroup_size(shader, entry_function);
  for (size_t axis = 0; size && axis < sides_.size(); ++axis) {
    const WorkgroupSide& side = (*size)[axis];
    sides_[axis] = side.constant ? constant_index(shader, side.constant).value_or(0) : side.length;
    is_open_[axis] =
        side.constant && shader.op(side.constant) == Op::SpecConstant && shader[side.constant].literal(0) == 1;
  }
}

std::optional<InvocationId> InvocationIds::find(Id value) const {
  const auto without_cast = [&](Id id) { return shader_.op(id) == Op::Bitcast ? shader_[id].operand(0) : id; };
  value = without_cast(value);
  std::optional<uint32_t> axis;
  if (shader_.op(value) == Op::CompositeExtract) {
    axis = shader_[value].literal(0);
    value = without_cast(shader_[value].operand(0));
  }
  if (shader_.op(value) != Op::Load || mode_of(shader_, pointer_of(shader_[value])) != Mode::Input) return std::nullopt;
  const Place place = place_of(shader_, pointer_of(shader_[value]));
  if (!place.path.empty()) axis = constant_index(shader_, place.path[0]);
  const spv::BuiltIn built_in = built_in_of(shader_, place.root);
  if (built_in == spv::BuiltIn::LocalInvocationIndex) return InvocationId{true, workgroup_size()};
  const bool is_local = built_in == spv::BuiltIn::LocalInvocationId;
  if (!axis || *axis >= sides_.size() || (!is_local && built_in != spv::BuiltIn::GlobalInvocationId))
    return std::nullopt;
  return InvocationId{is_local, sides_[*axis], *axis};
}

std::array<bool, 3> axes_of_local_id_read(Shader& shader, Id function) {
  const InvocationIds ids(shader, function);
  std::array<bool, 3> is_read{};
  for_each_in_function(shader, function, [&](Id value) {
    if (const std::optional<InvocationId> id = ids.find(value); id && id->is_local) is_read[id->axis] = true;
  });
  return is_read;
}

}  // namespace sheen::linting
