#include "glsl/emit/memory_operands.h"

#include <algorithm>

#include "glsl/check/availability.h"
#include "glsl/check/nodes.h"
#include "glsl/emit/emitter.h"
#include "glsl/emit/places.h"
#include "ir/annotations.h"
#include "ir/constants.h"
#include "ir/types.h"

namespace sheen::glsl {
namespace {

// A struct's annotations are one list, which is too long to search at each access.
MemberPlacement placement_of(Emitter& emitter, Id structure, uint32_t member) {
  const Shader& shader = emitter.shader;
  std::vector<MemberPlacement>& members = emitter.code.member_placements[structure.index];
  if (!members.empty()) return members[member];
  members.resize(shader[structure].operands().size());
  for (const Id id : annotations_of(shader, structure)) {
    const Inst& annotation = shader[id];
    if (annotation.op != Op::MemberDecorate) continue;
    MemberPlacement& placement = members[annotation.literal(0)];
    const spv::Decoration decoration = decoration_of(annotation);
    if (decoration == spv::Decoration::Offset) placement.offset = annotation.literal(2);
    if (decoration == spv::Decoration::MatrixStride) placement.matrix_stride = annotation.literal(2);
    placement.is_row_major |= decoration == spv::Decoration::RowMajor;
  }
  return members[member];
}

// The largest power of two that divides the reference's alignment and every offset that the indices can give.
uint32_t alignment_of(Emitter& emitter, const MemoryPlace& place) {
  const Shader& shader = emitter.shader;
  uint32_t offsets = place.alignment;
  MemberPlacement member;
  Id type = pointee_type(shader, shader.type_of(place.base));
  uint32_t lane_stride = 0;
  for (const Id index : place.indices) {
    const uint32_t position = constant_index(shader, index).value_or(1);
    const Id element = element_type(shader, type, position);
    switch (shader.op(type)) {
      case Op::TypeStruct:
        member = placement_of(emitter, type, position);
        offsets |= member.offset;
        break;
      case Op::TypeMatrix:
        offsets |= position * (member.is_row_major ? sheen::bit_width(shader, element) / 8 : member.matrix_stride);
        if (member.is_row_major) lane_stride = member.matrix_stride;
        break;
      case Op::TypeVector:
      case Op::TypeVectorIdEXT:
        offsets |= position * (lane_stride != 0 ? lane_stride : sheen::bit_width(shader, element) / 8);
        break;
      default: offsets |= position * decoration_value(shader, type, spv::Decoration::ArrayStride).value_or(0);
    }
    type = element;
  }
  return offsets & (0 - offsets);
}

// Vulkan wants an access aligned to its widest component, whatever the source promises.
uint32_t widest_component(const Type* type) { return footprint(type, {Packing::Scalar}).alignment; }

bool stage_has_scope(const Checker& checker, spv::Scope scope) {
  const Stage stage = checker.dialect.stage;
  if (scope == spv::Scope::ShaderCallKHR) return includes(in_stage::ray_tracing, stage);
  return scope != spv::Scope::Workgroup || includes(in_stage::workgroups, stage) ||
         (stage == Stage::TessControl && checker.modes.vulkan_memory_model);
}

bool is_shared_memory(Mode mode) {
  return mode == Mode::Uniform || mode == Mode::Workgroup || mode == Mode::StorageBuffer ||
         mode == Mode::PhysicalStorageBuffer;
}

std::optional<spv::Capability> indexing_capability(const Type* element, Storage storage, bool is_nonuniform) {
  using enum spv::Capability;
  const bool is_texel_buffer = element->image.dim == Dim::Buffer;
  switch (element->kind) {
    case TypeKind::SubpassInput:
      return is_nonuniform ? InputAttachmentArrayNonUniformIndexing : InputAttachmentArrayDynamicIndexing;
    case TypeKind::Image:
      if (is_texel_buffer)
        return is_nonuniform ? StorageTexelBufferArrayNonUniformIndexing : StorageTexelBufferArrayDynamicIndexing;
      return is_nonuniform ? std::optional(StorageImageArrayNonUniformIndexing) : std::nullopt;
    case TypeKind::Texture:
    case TypeKind::SampledTexture:
      if (is_texel_buffer)
        return is_nonuniform ? UniformTexelBufferArrayNonUniformIndexing : UniformTexelBufferArrayDynamicIndexing;
      return is_nonuniform ? std::optional(SampledImageArrayNonUniformIndexing) : std::nullopt;
    case TypeKind::Block:
      if (!is_nonuniform || (storage != Storage::Buffer && storage != Storage::Uniform)) return {};
      return storage == Storage::Buffer ? StorageBufferArrayNonUniformIndexing : UniformBufferArrayNonUniformIndexing;
    default: return {};
  }
}

}  // namespace

void require_indexing_capability(Emitter& emitter, const Expression& choice) {
  if (choice.kind == ExpressionKind::NonUniform && choice.operand(0).kind != ExpressionKind::Index) return;
  if (const auto capability =
          indexing_capability(without_arrays(choice.type), storage_of(choice), choice.is_nonuniform))
    require_capability(emitter, *capability);
}

spv::Scope widest_scope(const Emitter& emitter) {
  return emitter.checker.modes.vulkan_memory_model ? spv::Scope::QueueFamily : spv::Scope::Device;
}

Id memory_scope(Emitter& emitter, spv::Scope scope) {
  if (!stage_has_scope(emitter.checker, scope)) scope = widest_scope(emitter);
  if (scope == spv::Scope::Device && emitter.checker.modes.vulkan_memory_model)
    require_capability(emitter, spv::Capability::VulkanMemoryModelDeviceScope);
  return uint_constant(emitter.shader, static_cast<uint32_t>(scope));
}

spv::Scope coherence_scope(const Emitter& emitter, QualifierSet qualifiers) {
  if (qualifiers.any(Qualifier::Coherent | Qualifier::Volatile)) return widest_scope(emitter);
  if (qualifiers.any(Qualifier::DeviceCoherent)) return spv::Scope::Device;
  if (qualifiers.any(Qualifier::QueueFamilyCoherent)) return spv::Scope::QueueFamily;
  if (qualifiers.any(Qualifier::WorkgroupCoherent)) return spv::Scope::Workgroup;
  if (qualifiers.any(Qualifier::SubgroupCoherent)) return spv::Scope::Subgroup;
  return qualifiers.any(Qualifier::ShaderCallCoherent) ? spv::Scope::ShaderCallKHR : spv::Scope::Max;
}

MemoryOperands memory_operands(Emitter& emitter, const MemoryPlace& place, Access access) {
  using enum spv::MemoryAccessMask;
  MemoryOperands operands;
  if (place.is_temporary) return operands;
  spv::MemoryAccessMask mask = place.alignment != 0 ? Aligned : MaskNone;
  const QualifierSet qualifiers = place.qualifiers;
  // Under the older model, decorations say all this.
  if (!qualifiers.empty() && is_shared_memory(mode_of(emitter.shader, place.base)) &&
      emitter.checker.modes.vulkan_memory_model) {
    if (const spv::Scope scope = coherence_scope(emitter, qualifiers); scope != spv::Scope::Max) {
      mask = mask | NonPrivatePointer | (access == Access::Read ? MakePointerVisible : MakePointerAvailable);
      operands.scope = memory_scope(emitter, scope);
    }
    if (qualifiers.any(Qualifier::NonPrivate)) mask = mask | NonPrivatePointer;
    if (qualifiers.any(Qualifier::Volatile)) mask = mask | Volatile;
    if (qualifiers.any(Qualifier::NonTemporal)) mask = mask | Nontemporal;
  }
  if (mask != MaskNone) operands.literals.push_back(static_cast<uint32_t>(mask));
  if (place.alignment != 0)
    operands.literals.push_back(std::max(alignment_of(emitter, place), widest_component(place.whole)));
  return operands;
}

}  // namespace sheen::glsl
