#include "reports/lint/divergent_values.h"

#include <map>

#include "analysis/memory.h"
#include "ir/annotations.h"
#include "ir/control_flow.h"
#include "ir/walk.h"
#include "reports/lint/agreed_comparisons.h"
#include "reports/lint/marks.h"

namespace sheen::linting {
namespace {

std::optional<Varying> varying_at(const Shader& shader, Id variable, uint32_t member) {
  const std::optional<uint32_t> location = decoration_value(shader, variable, spv::Decoration::Location);
  if (!location) return std::nullopt;
  return Varying{*location, decoration_value(shader, variable, spv::Decoration::Component).value_or(0), member};
}

// A host that chooses several sides of the workgroup often leaves all but one at 1. That one is known only if the
// shader reads its local id along no other.
std::optional<std::array<bool, 3>> find_thin_sides(Shader& shader, Id function, const InvocationIds& ids) {
  std::array<bool, 3> is_thin = ids.open_sides();
  if (std::ranges::count(is_thin, true) < 2) return std::nullopt;
  const std::array<bool, 3> is_read = axes_of_local_id_read(shader, function);
  for (size_t axis = 0; axis < is_thin.size(); ++axis)
    is_thin[axis] = is_thin[axis] && (!is_read[axis] || std::ranges::count(is_read, true) > 1);
  return is_thin;
}

bool built_in_varies(spv::BuiltIn built_in, Group group) {
  using enum spv::BuiltIn;
  constexpr spv::BuiltIn of_draw[] = {ViewIndex, PatchVertices};
  constexpr spv::BuiltIn of_primitive[] = {FrontFacing,    PrimitiveId, Layer,       ViewportIndex,
                                           ShadingRateKHR, SampleId,    FragSizeEXT, SamplePosition};
  if (is_uniform_built_in(built_in) || std::ranges::count(of_draw, built_in) != 0) return false;
  if (std::ranges::count(of_primitive, built_in) != 0) return group == Group::Draw;
  return true;
}

bool is_flat(const Shader& shader, Id pointer) {
  using spv::Decoration;
  const DerefPath path(shader, pointer);
  const Id type = held_type(shader, path.root);
  const std::optional<uint32_t> member = path.indices.empty() ? std::nullopt : constant_index(shader, path.indices[0]);
  return std::ranges::any_of(
      std::array{Decoration::Flat, Decoration::PerPrimitiveEXT, Decoration::PerVertexKHR}, [&](Decoration decoration) {
        if (has_decoration(shader, path.root, decoration)) return true;
        return member ? static_cast<bool>(find_member_decoration(shader, type, *member, decoration))
                      : has_decoration_within(shader, type, {decoration});
      });
}

// Each gives all of a subgroup one answer.
bool asks_subgroup(Op op) {
  return op == Op::SubgroupBallotKHR || op == Op::SubgroupFirstInvocationKHR || op == Op::SubgroupReadInvocationKHR ||
         op == Op::SubgroupAllKHR || op == Op::SubgroupAnyKHR || op == Op::SubgroupAllEqualKHR;
}

bool asks_quad(Op op) {
  return op == Op::GroupNonUniformQuadAllKHR || op == Op::GroupNonUniformQuadAnyKHR ||
         op == Op::GroupNonUniformQuadBroadcast || op == Op::DPdxCoarse || op == Op::DPdyCoarse ||
         op == Op::FwidthCoarse;
}

// A shader that asks `gl_SubgroupSize == gl_WorkGroupSize.x` has its own way to agree where that does not hold.
bool expects_one_subgroup(Shader& shader, Id function, uint32_t workgroup_size) {
  const auto is_subgroup_size = [&](Id id) {
    return shader.op(id) == Op::Load &&
           built_in_of(shader, root_of(shader, pointer_of(shader[id]))) == spv::BuiltIn::SubgroupSize;
  };
  const auto is_workgroup_size = [&](Id id) { return constant_index(shader, id) == workgroup_size; };
  const auto compares_them = [&](Id id) {
    const Inst& inst = shader[id];
    return (inst.op == Op::IEqual || inst.op == Op::INotEqual) &&
           std::ranges::any_of(inst.operands(), is_subgroup_size) &&
           std::ranges::any_of(inst.operands(), is_workgroup_size);
  };
  return !find_in_function(shader, function, compares_them).empty();
}

}  // namespace

DivergentValues::DivergentValues(Subject& subject, Id entry_point, Group group)
    : subject_(subject),
      shader_(subject.shader),
      group_(group),
      ids_(shader_, entry_function_of(shader_[entry_point])) {
  const Id function = entry_function_of(shader_[entry_point]);
  spans_subgroups_ = group == Group::Workgroup && !expects_one_subgroup(shader_, function, ids_.workgroup_size());
  may_be_thin_ = find_thin_sides(shader_, function, ids_);
  const auto trace = [&] { return trace_divergence(shader_, function, [this](Id id) { return nature(id); }); };
  causes_ = trace();
  if (group == Group::Quad) return;
  const std::vector<Id> agreed = find_agreed_comparisons(shader_, function, causes_, ids_);
  for (const Id comparison : agreed) is_agreed_[comparison] = true;
  if (!agreed.empty()) causes_ = trace();
}

Nature DivergentValues::nature(Id id) const {
  const Inst& inst = shader_[id];
  if (is_agreed_.get(id)) return Nature::Uniform;
  if (const std::optional<Nature> known = nature_of_id(id)) return *known;
  if (inst.op == Op::Load || is_interpolation(inst.op)) return nature_of_read(pointer_of(inst));
  if (is_same_for_all_ids(inst) || (group_ == Group::Quad && asks_quad(inst.op))) return Nature::Uniform;
  const Nature in_subgroup = asks_subgroup(inst.op) ? Nature::Uniform : nature_of(shader_, inst);
  if (in_subgroup == Nature::Uniform && spans_subgroups_) return Nature::FollowsOperands;
  if (in_subgroup != Nature::Divergent) return in_subgroup;
  if (inst.op == Op::AtomicLoad) return Nature::FollowsOperands;
  const bool is_unknown = inst.op == Op::FunctionCall || inst.has(Trait::Unlisted);
  return is_unknown ? Nature::Uniform : Nature::Divergent;
}

std::optional<Nature> DivergentValues::nature_of_id(Id id) const {
  const std::optional<InvocationId> known = ids_.find(id);
  if (known && known->count == 1) return Nature::Uniform;
  if (!may_be_thin_) return std::nullopt;
  if (shader_.op(id) == Op::Load) {
    const spv::BuiltIn built_in = built_in_of(shader_, root_of(shader_, pointer_of(shader_[id])));
    if (built_in != spv::BuiltIn::LocalInvocationId && built_in != spv::BuiltIn::GlobalInvocationId)
      return std::nullopt;
  } else if (!known || shader_.op(id) != Op::CompositeExtract) {
    return std::nullopt;
  }
  return known && !(*may_be_thin_)[known->axis] ? Nature::Divergent : Nature::Uniform;
}

Nature DivergentValues::nature_of_read(Id pointer) const {
  switch (mode_of(shader_, pointer)) {
    case Mode::Input: return input_varies(pointer) ? Nature::Divergent : Nature::FollowsOperands;
    case Mode::RayPayloadKHR:
    case Mode::IncomingRayPayloadKHR:
    case Mode::HitAttributeKHR: return Nature::Divergent;
    default: return Nature::FollowsOperands;
  }
}

bool DivergentValues::input_varies(Id pointer) const {
  const DerefPath path(shader_, pointer);
  const spv::BuiltIn built_in = built_in_of(shader_, path.root);
  if (built_in == spv::BuiltIn::SubgroupId) return spans_subgroups_;
  if (built_in != spv::BuiltIn::Max) return built_in_varies(built_in, group_);
  // A tessellation control shader's workgroup is one patch, whose inputs they all see.
  if (group_ == Group::Workgroup) return false;
  const bool is_member = shader_.op(held_type(shader_, path.root)) == Op::TypeStruct && !path.indices.empty();
  const uint32_t member = is_member ? constant_index(shader_, path.indices[0]).value_or(0) + 1 : 0;
  if (const std::optional<Varying> varying = varying_at(shader_, path.root, member);
      varying && subject_.uniform_inputs.contains(*varying))
    return false;
  return group_ == Group::Draw || !is_flat(shader_, pointer);
}

// Such as `gl_GlobalInvocationID.x / 64` and `gl_LocalInvocationID.x < 64`, in a workgroup that is 64 wide.
bool DivergentValues::is_same_for_all_ids(const Inst& inst) const {
  if (inst.operands().size() != 2 || !inst.has(Trait::Componentwise)) return false;
  const std::optional<uint32_t> constant = constant_index(shader_, inst.operand(1));
  const std::optional<InvocationId> id = constant ? ids_.find(inst.operand(0)) : std::nullopt;
  if (!id || id->count == 0) return false;
  // Whether the workgroup lies between two multiples of this.
  const auto lies_within = [&](uint64_t step) { return step % id->count == 0 || (id->is_local && step >= id->count); };
  switch (inst.op) {
    case Op::UDiv:
    case Op::SDiv:
    case Op::ULessThan:
    case Op::SLessThan:
    case Op::UGreaterThanEqual:
    case Op::SGreaterThanEqual: return lies_within(*constant);
    case Op::ULessThanEqual:
    case Op::SLessThanEqual:
    case Op::UGreaterThan:
    case Op::SGreaterThan: return lies_within(uint64_t{*constant} + 1);
    case Op::ShiftRightLogical:
    case Op::ShiftRightArithmetic: return *constant < 32 && lies_within(uint64_t{1} << *constant);
    default: return false;
  }
}

void DivergentValues::explain(Id value, std::string_view what, std::vector<Note>& notes) const {
  constexpr size_t longest_way = 4096;
  Id branch;
  Id source = value;
  for (size_t step = 0; causes_.get(source) != source; source = causes_.get(source)) {
    if (++step == longest_way) return;
    if (shader_[source].has(Trait::Construct)) branch = source;
  }
  if (branch) {
    notes.push_back(subject_.note(branch, formatted("{} depends on the way that is taken here", what)));
    what = "that";
  }
  notes.push_back(subject_.note(source, formatted("{} depends on {}", what, describe_source(source))));
}

std::string DivergentValues::describe_source(Id source) const {
  while (shader_.op(source) == Op::CompositeExtract || shader_.op(source) == Op::Bitcast)
    source = shader_[source].operand(0);
  const Inst& inst = shader_[source];
  if (inst.op == Op::Load || is_interpolation(inst.op))
    return quoted_name(shader_, root_of(shader_, pointer_of(inst)), "an input") + ", which is read here";
  if (is_atomic(inst.op)) return "the result of this atomic operation";
  return in_family(inst.op, Family::RayQuery) ? "this ray query" : "this value, which each invocation has for itself";
}

std::set<Varying> find_uniform_outputs(Subject& subject, Id entry_point) {
  Shader& shader = subject.shader;
  const DivergentValues values(subject, entry_point, Group::Draw);
  std::map<Varying, Id> given;  // none where the stage gives several values
  for_each_in_function(shader, entry_function_of(shader[entry_point]), [&](Id id) {
    const Inst& inst = shader[id];
    if (mark_of(inst) != Mark::Delivery || is_undef(shader, inst.operand(0))) return;
    if (const std::optional<Varying> varying = varying_at(shader, marked_variable(inst), mark_detail(inst))) {
      Id& value = given.try_emplace(*varying, inst.operand(0)).first->second;
      if (value != inst.operand(0)) value = {};
    }
  });
  std::set<Varying> uniform;
  for (const auto& [varying, value] : given) {
    if (value && !values.is_divergent(value)) uniform.insert(varying);
  }
  return uniform;
}

}  // namespace sheen::linting
