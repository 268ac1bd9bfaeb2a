#include "spirv/needs.h"

#include <utility>

#include "analysis/written_globals.h"
#include "ir/annotations.h"
#include "ir/constants.h"
#include "ir/preamble.h"
#include "ir/strings.h"
#include "ir/types.h"
#include "ir/walk.h"
#include "support/error.h"

namespace sheen {
namespace {

using spv::Capability;

// glslang declares these in every block of vertex outputs, and only their use needs the capability.
bool is_free_to_declare(Feature feature) {
  const auto is = [&](spv::BuiltIn built_in) {
    return feature == Feature(OperandKind::BuiltIn, static_cast<uint32_t>(built_in));
  };
  return is(spv::BuiltIn::ClipDistance) || is(spv::BuiltIn::CullDistance);
}

bool comes_with_amd_ballot(Feature feature) {
  using enum Op;
  constexpr Op reductions[] = {GroupIAddNonUniformAMD, GroupFAddNonUniformAMD, GroupFMinNonUniformAMD,
                               GroupUMinNonUniformAMD, GroupSMinNonUniformAMD, GroupFMaxNonUniformAMD,
                               GroupUMaxNonUniformAMD, GroupSMaxNonUniformAMD};
  if (std::ranges::any_of(reductions, [&](Op op) { return feature == Feature(op); })) return true;
  return feature >= Feature(OperandKind::GroupOperation, 0) &&
         feature <= Feature(OperandKind::GroupOperation, static_cast<uint32_t>(spv::GroupOperation::ExclusiveScan));
}

}  // namespace

void Needs::add(Feature feature) {
  if (!is_basic(feature) && !is_free_to_declare(feature) && std::ranges::count(features_, feature) == 0)
    features_.push_back(feature);
}

[[gnu::noinline]] void Needs::note_closely(const Inst& inst) {
  bool& is_settled = is_settled_[static_cast<size_t>(inst.op)];
  switch (inst.op) {
    case Op::Name:
    case Op::MemberName:
    case Op::Constant:
    case Op::ExtInst:
    case Op::ExtInstWithForwardRefsKHR: is_settled = true; return;  // the writer chooses between those two
    case Op::Decorate:
    case Op::MemberDecorate:
      if (decoration_of(inst) != spv::Decoration::BuiltIn && is_basic(Feature(decoration_of(inst)))) return;
      break;
    case Op::TypePointer:
    case Op::Variable: add(Feature(OperandKind::StorageClass, inst.literal(0))); return;
    case Op::Load:
    case Op::Store:
      if (inst.literals().empty()) return;
      for (const Id scope : inst.operands().subspan(inst.op == Op::Load ? 1 : 2)) note_memory_scope(scope);
      break;
    case Op::MemoryBarrier: note_memory_scope(inst.operand(0)); return;
    case Op::ControlBarrier: note_memory_scope(inst.operand(1)); return;
    case Op::ExtInstImport: note_import(string_in(inst.literals())); return;
    case Op::TypeInt:
    case Op::TypeFloat: note_number_type(inst); break;
    case Op::ImageRead:
    case Op::ImageSparseRead:
    case Op::ImageWrite: note_storage_image(inst); break;
    default: {
      const ShapeTail tail = op_info(inst.op).tail;
      is_settled = tail != ShapeTail::Mixed && tail != ShapeTail::Optional && !is_atomic(inst.op);
      if (is_atomic(inst.op)) note_atomic(inst);
    }
  }
  add(Feature(inst.op));
  if (!is_settled && !inst.literals().empty()) for_each_enumerant(inst, [&](Feature feature) { add(feature); });
}

void Needs::note_import(std::string_view name) {
  if (name.starts_with("NonSemantic.") && shader_.version < spirv_version(1, 6)) declare("SPV_KHR_non_semantic_info");
  if (name.starts_with("SPV_AMD_")) declare(name);
}

void Needs::note_number_type(const Inst& type) {
  const uint32_t width = type.literal(0);
  if (width == 64) capabilities_.add({type.op == Op::TypeInt ? Capability::Int64 : Capability::Float64});
  if (type.op == Op::TypeInt && width < 32) narrow_types_ |= width == 8 ? Content::Int8 : Content::Int16;
  if (type.op == Op::TypeFloat && width == 16 && type.literals().size() == 1) narrow_types_ |= Content::Float16;
}

void Needs::note_memory_scope(Id scope) {
  has_device_scope_ |= constant_index(shader_, scope) == static_cast<uint32_t>(spv::Scope::Device);
}

void Needs::note_atomic(const Inst& atomic) {
  using enum Capability;
  note_memory_scope(atomic.operand(1));
  const Id type = atomic.type ? atomic.type : shader_.type_of(atomic.operands().back());
  if (!is_scalar(shader_, type) || is_bool(shader_, type)) return;
  const uint32_t width = bit_width(shader_, type);
  const auto add_by_width = [&](Capability of_16, Capability of_32, Capability of_64) {
    capabilities_.add({width == 16 ? of_16 : width == 32 ? of_32 : of_64});
  };
  if (atomic.op == Op::AtomicFAddEXT) {
    add_by_width(AtomicFloat16AddEXT, AtomicFloat32AddEXT, AtomicFloat64AddEXT);
  } else if (atomic.op == Op::AtomicFMinEXT || atomic.op == Op::AtomicFMaxEXT) {
    add_by_width(AtomicFloat16MinMaxEXT, AtomicFloat32MinMaxEXT, AtomicFloat64MinMaxEXT);
  } else if (width == 64 && is_int(shader_, type)) {
    capabilities_.add({Int64Atomics});
  }
}

void Needs::note_storage_image(const Inst& access) {
  using enum Capability;
  const Inst& type = shader_[shader_.type_of(image_of(access))];
  if (type.op != Op::TypeImage || type.literal(4) != 2) return;
  const auto dimension = static_cast<spv::Dim>(type.literal(0));
  if (dimension == spv::Dim::SubpassData || dimension == spv::Dim::TileImageDataEXT) return;
  const bool is_arrayed = type.literal(2) != 0;
  const bool is_multisampled = type.literal(3) != 0;
  if (dimension == spv::Dim::Dim1D) capabilities_.add({Image1D});
  if (dimension == spv::Dim::Rect) capabilities_.add({ImageRect});
  if (dimension == spv::Dim::Buffer) capabilities_.add({ImageBuffer});
  if (dimension == spv::Dim::Cube && is_arrayed) capabilities_.add({ImageCubeArray});
  if (is_multisampled) capabilities_.add({StorageImageMultisample});
  if (is_multisampled && is_arrayed) capabilities_.add({ImageMSArray});
  if (static_cast<spv::ImageFormat>(type.literal(5)) == spv::ImageFormat::Unknown)
    capabilities_.add({access.op == Op::ImageWrite ? StorageImageWriteWithoutFormat : StorageImageReadWithoutFormat});
}

bool Needs::has_extension(std::string_view name) const {
  return std::ranges::count(missing_.extensions, name) != 0 || sheen::has_extension(shader_, name);
}

void Needs::declare(Capability capability) {
  if (provided_.has(capability)) return;
  provided_.declare(capability);
  missing_.capabilities.push_back(capability);
}

void Needs::declare(std::string_view extension) {
  if (!has_extension(extension)) missing_.extensions.push_back(extension);
}

// A module that only stores a narrow type must not come to ask for its arithmetic.
void Needs::declare_narrow_types() {
  using enum Capability;
  const auto has_any = [&](ListView<Capability> list) {
    return std::ranges::any_of(list, [&](Capability one) { return provided_.has(one); });
  };
  if (narrow_types_.any(Content::Int8) &&
      !has_any({StorageBuffer8BitAccess, StoragePushConstant8, WorkgroupMemoryExplicitLayout8BitAccessKHR}))
    declare(Int8);
  if (has_any({StorageBuffer16BitAccess, StoragePushConstant16, StorageInputOutput16,
               WorkgroupMemoryExplicitLayout16BitAccessKHR}))
    return;
  if (narrow_types_.any(Content::Int16) && !has_extension("SPV_AMD_gpu_shader_int16")) declare(Int16);
  if (narrow_types_.any(Content::Float16) && !has_extension("SPV_AMD_gpu_shader_half_float") &&
      !has_extension("SPV_AMD_gpu_shader_half_float_fetch"))
    declare(Float16);
}

// What leaves no choice goes first, since it may settle the rest.
void Needs::choose_capabilities() {
  for (const Capability capability : capabilities_.members()) declare(capability);
  if (!narrow_types_.empty()) declare_narrow_types();
  for (const bool has_choice : {false, true}) {
    for (const Feature feature : features_) {
      const SmallVector<Capability> choices = capabilities_for(feature);
      if (choices.empty() || (choices.size() > 1) != has_choice) continue;
      if (std::ranges::any_of(choices, [&](Capability one) { return provided_.has(one); })) continue;
      if (comes_with_amd_ballot(feature) && has_extension("SPV_AMD_shader_ballot")) continue;
      // No declaration makes a shader of what only kernels may use.
      if (choices[0] != Capability::Kernel && choices[0] != Capability::Addresses) declare(choices[0]);
    }
  }
  if (has_device_scope_ && provided_.has(Capability::VulkanMemoryModel))
    declare(Capability::VulkanMemoryModelDeviceScope);
  declare(Capability::Shader);
  if (shader_.entry_points.empty()) declare(Capability::Linkage);
}

void Needs::choose_extensions() {
  const auto add_capability = [&](Capability capability) {
    if (const uint32_t least = least_version_for(capability); shader_.version < least) {
      fail("the capability {} needs SPIR-V 1.{}, and the module has version 1.{}",
           enumerant_name(*find_enumerant(OperandKind::Capability, static_cast<uint32_t>(capability))),
           least >> 8 & 0xFF, shader_.version >> 8 & 0xFF);
    }
    add(Feature(capability));
  };
  for (const Id id : shader_.preamble) {
    if (shader_.op(id) == Op::Capability) add_capability(static_cast<Capability>(shader_[id].literal(0)));
  }
  for (const Capability capability : missing_.capabilities) add_capability(capability);
  for (const bool has_choice : {false, true}) {
    for (const Feature feature : features_) {
      const SmallVector<std::string_view> choices = extensions_for(feature, shader_.version);
      if (choices.empty() || (choices.size() > 1) != has_choice) continue;
      if (std::ranges::none_of(choices, [&](std::string_view one) { return has_extension(one); })) declare(choices[0]);
    }
  }
}

void Needs::choose_addressing(const Inst& memory_model) {
  missing_.addressing = static_cast<spv::AddressingModel>(memory_model.literal(0));
  if (missing_.addressing == spv::AddressingModel::Logical && provided_.has(Capability::PhysicalStorageBufferAddresses))
    missing_.addressing = spv::AddressingModel::PhysicalStorageBuffer64;
  // Under the other model, the same accesses and barriers would promise less.
  if (provided_.has(Capability::VulkanMemoryModel) &&
      static_cast<spv::MemoryModel>(memory_model.literal(1)) != spv::MemoryModel::Vulkan)
    fail("the capability VulkanMemoryModel needs the memory model Vulkan, which the module does not have");
}

Missing Needs::find_missing() {
  Id memory_model;
  for (const Id id : shader_.preamble) {
    const Inst& inst = shader_[id];
    if (inst.op == Op::Capability) provided_.declare(static_cast<Capability>(inst.literal(0)));
    if (inst.op == Op::MemoryModel || inst.op == Op::SamplerImageAddressingModeNV) note(inst);
    if (inst.op == Op::MemoryModel) memory_model = id;
  }
  choose_capabilities();
  choose_extensions();
  if (memory_model) choose_addressing(shader_[memory_model]);
  return missing_;
}

void declare_needs(Shader& shader) {
  Needs needs(shader);
  // Only what is written counts, and not the types and constants that nothing came to use.
  SideTable<bool> is_reached;
  std::vector<Id> pending;
  const auto reach = [&](Id id) {
    if (id && shader.is_global(id) && !std::exchange(is_reached[id], true)) pending.push_back(id);
  };
  const auto note = [&](Id id) {
    const Inst& inst = shader[id];
    if (inst.removed() || inst.has(Trait::Weak)) return;
    if (is_grammar_op(inst.op) && inst.op != Op::Switch) needs.note(inst);
    for (const Id annotation : annotations_of(shader, id)) needs.note(shader[annotation]);
    reach(inst.type);
    for (const Id operand : inst.operands()) reach(operand);
  };
  for (const Id id : shader.entry_points) note(id);
  for (const Id id : shader.execution_modes) note(id);
  for (const Id id : shader.globals) {
    if (is_written_unused(shader, id)) reach(id);
  }
  for_each_in_shader(shader, note);
  while (!pending.empty()) note(take_last(pending));

  const Missing missing = needs.find_missing();
  for (const Capability capability : missing.capabilities) add_capability(shader, capability);
  for (const std::string_view extension : missing.extensions) add_extension(shader, extension);
}

}  // namespace sheen
