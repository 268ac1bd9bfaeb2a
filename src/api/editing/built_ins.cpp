// The types of the built-in variables that have just one.
#include <algorithm>

#include "api/editing/emitter.h"
#include "ir/annotations.h"
#include "ir/preamble.h"

namespace sheen::ir {
namespace {

enum class Holds : uint8_t { Uint, Int, Float, Boolean };

struct BuiltInRow {
  Holds holds;
  uint32_t lanes;
  StorageClass storage;
  std::vector<BuiltIn> members;
};

const std::vector<BuiltInRow>& built_in_rows() {
  using enum BuiltIn;
  constexpr auto input = StorageClass::Input;
  constexpr auto output = StorageClass::Output;
  static const std::vector<BuiltInRow> rows{
      {Holds::Uint,
       3,
       input,
       {GlobalInvocationId, LocalInvocationId, WorkgroupId, NumWorkgroups, LaunchIdKHR, LaunchSizeKHR}},
      {Holds::Uint,
       1,
       input,
       {LocalInvocationIndex, SubgroupSize, SubgroupLocalInvocationId, NumSubgroups, SubgroupId, HitKindKHR,
        IncomingRayFlagsKHR, CullMaskKHR}},
      {Holds::Uint, 4, input, {SubgroupEqMask, SubgroupGeMask, SubgroupGtMask, SubgroupLeMask, SubgroupLtMask}},
      {Holds::Int,
       1,
       input,
       {VertexIndex, InstanceIndex, BaseVertex, BaseInstance, DrawIndex, DeviceIndex, ViewIndex, PrimitiveId,
        InvocationId, PatchVertices, SampleId, InstanceId, InstanceCustomIndexKHR, RayGeometryIndexKHR,
        ShadingRateKHR}},
      {Holds::Int, 1, output, {Layer, ViewportIndex, FragStencilRefEXT, PrimitiveShadingRateKHR}},
      {Holds::Float, 1, input, {RayTminKHR, RayTmaxKHR}},
      {Holds::Float, 2, input, {PointCoord, SamplePosition}},
      {Holds::Float,
       3,
       input,
       {TessCoord, BaryCoordKHR, BaryCoordNoPerspKHR, WorldRayOriginKHR, WorldRayDirectionKHR, ObjectRayOriginKHR,
        ObjectRayDirectionKHR}},
      {Holds::Float, 4, input, {FragCoord}},
      {Holds::Float, 1, output, {PointSize, FragDepth}},
      {Holds::Float, 4, output, {Position}},
      {Holds::Boolean, 1, input, {FrontFacing, HelperInvocation}},
  };
  return rows;
}

const BuiltInRow* find_built_in_row(BuiltIn which) {
  for (const BuiltInRow& row : built_in_rows()) {
    if (std::ranges::count(row.members, which) != 0) return &row;
  }
  return nullptr;
}

// The member of a block, such as gl_PerVertex, that is this built-in.
std::optional<uint32_t> built_in_member(const Shader& shader, Id type, BuiltIn which) {
  for (const Id id : annotations_of(shader, without_array_levels(shader, type))) {
    const Inst& note = shader[id];
    if (note.op == sheen::Op::MemberDecorate && decoration_of(note) == spv::Decoration::BuiltIn &&
        note.literal(2) == static_cast<uint32_t>(which))
      return note.literal(0);
  }
  return std::nullopt;
}

}  // namespace

DeclaredBuiltIn find_built_in(const Shader& shader, BuiltIn which, std::optional<StorageClass> storage) {
  const BuiltInRow* row = find_built_in_row(which);
  const auto usual = static_cast<Mode>(row != nullptr ? row->storage : StorageClass::Input);
  DeclaredBuiltIn found;
  for (const Id id : shader.globals) {
    if (shader.op(id) != sheen::Op::Variable || (storage && mode_of(shader, id) != static_cast<Mode>(*storage)))
      continue;
    const std::optional<uint32_t> member = built_in_member(shader, held_type(shader, id), which);
    if (!member && built_in_of(shader, id) != static_cast<spv::BuiltIn>(which)) continue;
    if (mode_of(shader, id) == usual) return {id, member};
    if (storage || row == nullptr) found = {id, member};
  }
  return found;
}

Id declare_built_in(Shader& shader, BuiltIn which, std::optional<StorageClass> storage) {
  const std::string_view name = name_of_enumerant(OperandKind::BuiltIn, which);
  const DeclaredBuiltIn known = find_built_in(shader, which, storage);
  if (known.member) fail("{} is member {} of the block {}", name, *known.member, describe(shader, known.variable));
  if (known.variable) return known.variable;
  const BuiltInRow* row = find_built_in_row(which);
  if (row == nullptr) fail("the built-in {} has no one type; declare it with add_variable and decorate it", name);
  const Id scalar = row->holds == Holds::Boolean ? bool_type(shader)
                    : row->holds == Holds::Float ? float_type(shader, 32)
                                                 : int_type(shader, 32, row->holds == Holds::Int);
  const auto mode = static_cast<Mode>(storage.value_or(row->storage));
  if (mode != Mode::Input && mode != Mode::Output) fail("the built-in {} has to be an input or an output", name);
  const Id pointer = pointer_type(shader, mode, vector_type(shader, scalar, row->lanes));
  const Id variable = shader.add_global(sheen::Op::Variable, pointer, {}, {static_cast<uint32_t>(mode)});
  decorate(shader, variable, spv::Decoration::BuiltIn, {static_cast<uint32_t>(which)});
  set_name(shader, variable, name);
  return variable;
}

}  // namespace sheen::ir
