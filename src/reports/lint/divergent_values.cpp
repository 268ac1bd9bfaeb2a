#include "reports/lint/divergent_values.h"

#include "analysis/memory.h"
#include "ir/annotations.h"
#include "ir/control_flow.h"
#include "reports/lint/agreed_comparisons.h"

namespace sheen::linting {
namespace {

bool built_in_varies(spv::BuiltIn built_in, Group group) {
  using enum spv::BuiltIn;
  constexpr spv::BuiltIn of_draw[] = {ViewIndex, PatchVertices};
  constexpr spv::BuiltIn of_primitive[] = {FrontFacing,    PrimitiveId, Layer,       ViewportIndex,
                                           ShadingRateKHR, SampleId,    FragSizeEXT, SamplePosition};
  if (built_in == SubgroupId) return group == Group::Workgroup;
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

}  // namespace

DivergentValues::DivergentValues(Subject& subject, Id entry_point, Group group)
    : subject_(subject),
      shader_(subject.shader),
      group_(group),
      ids_(shader_, entry_function_of(shader_[entry_point])) {
  const Id function = entry_function_of(shader_[entry_point]);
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
  if (const std::optional<InvocationId> known = ids_.find(id); known && known->count == 1) return Nature::Uniform;
  if (inst.op == Op::Load || is_interpolation(inst.op)) return nature_of_read(pointer_of(inst));
  if (is_same_for_all_ids(inst) || (group_ == Group::Quad && asks_quad(inst.op))) return Nature::Uniform;
  const Nature in_subgroup = asks_subgroup(inst.op) ? Nature::Uniform : nature_of(shader_, inst);
  if (in_subgroup == Nature::Uniform && group_ == Group::Workgroup) return Nature::FollowsOperands;
  if (in_subgroup != Nature::Divergent) return in_subgroup;
  if (inst.op == Op::AtomicLoad) return Nature::FollowsOperands;
  const bool is_unknown = inst.op == Op::FunctionCall || inst.has(Trait::Unlisted);
  return is_unknown ? Nature::Uniform : Nature::Divergent;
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
  const spv::BuiltIn built_in = built_in_of(shader_, root_of(shader_, pointer));
  if (built_in != spv::BuiltIn::Max) return built_in_varies(built_in, group_);
  // A tessellation control shader's workgroup is one patch, whose inputs they all see.
  if (group_ == Group::Workgroup) return false;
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
  const Inst& inst = shader_[source];
  if (inst.op == Op::Load || is_interpolation(inst.op))
    return quoted_name(shader_, root_of(shader_, pointer_of(inst)), "an input") + ", which is read here";
  if (is_atomic(inst.op)) return "the result of this atomic operation";
  return in_family(inst.op, Family::RayQuery) ? "this ray query" : "this value, which each invocation has for itself";
}

}  // namespace sheen::linting
