#include "passes/opt/passes.h"

#include <numeric>
#include <optional>

#include "ir/strings.h"
#include "ir/walk.h"
#include "passes/opt/capabilities/needs.h"

namespace sheen {
namespace {

using spv::Capability;

constexpr uint32_t never_core = ~0U;

struct KnownExtension {
  char name[40];
  uint32_t core_since;
  // If it enables nothing but capabilities, a range of values that holds them all. Otherwise Shader.
  Capability first = Capability::Shader;
  Capability last = Capability::Shader;
  std::optional<Op> left_out_of_core;
};

constexpr KnownExtension known_extensions[] = {
    {"SPV_KHR_storage_buffer_storage_class", spirv_version(1, 3)},
    {"SPV_KHR_variable_pointers", spirv_version(1, 3)},
    {"SPV_KHR_device_group", spirv_version(1, 3)},
    {"SPV_KHR_multiview", spirv_version(1, 3)},
    {"SPV_KHR_shader_draw_parameters", spirv_version(1, 3), Capability::DrawParameters, Capability::DrawParameters},
    {"SPV_KHR_16bit_storage", spirv_version(1, 3), Capability::StorageBuffer16BitAccess,
     Capability::StorageInputOutput16},
    {"SPV_KHR_float_controls", spirv_version(1, 4)},
    {"SPV_KHR_no_integer_wrap_decoration", spirv_version(1, 4)},
    {"SPV_KHR_8bit_storage", spirv_version(1, 5), Capability::StorageBuffer8BitAccess,
     Capability::StoragePushConstant8},
    {"SPV_EXT_descriptor_indexing", spirv_version(1, 5), Capability::ShaderNonUniform,
     Capability::StorageTexelBufferArrayNonUniformIndexing},
    {"SPV_EXT_physical_storage_buffer", spirv_version(1, 5)},
    {"SPV_KHR_physical_storage_buffer", spirv_version(1, 5)},
    {"SPV_KHR_vulkan_memory_model", spirv_version(1, 5)},
    {"SPV_KHR_integer_dot_product", spirv_version(1, 6)},
    {"SPV_KHR_non_semantic_info", spirv_version(1, 6)},
    {"SPV_KHR_terminate_invocation", spirv_version(1, 6)},
    {"SPV_EXT_demote_to_helper_invocation", spirv_version(1, 6), Capability::DemoteToHelperInvocation,
     Capability::DemoteToHelperInvocation, Op::IsHelperInvocationEXT},
    {"SPV_KHR_shader_clock", never_core, Capability::ShaderClockKHR, Capability::ShaderClockKHR},
    {"SPV_KHR_ray_query", never_core, Capability::RayQueryProvisionalKHR, Capability::RayQueryKHR},
    {"SPV_EXT_shader_atomic_float_add", never_core, Capability::AtomicFloat32AddEXT, Capability::AtomicFloat16AddEXT},
    {"SPV_EXT_shader_atomic_float16_add", never_core, Capability::AtomicFloat16AddEXT, Capability::AtomicFloat16AddEXT},
    {"SPV_EXT_shader_atomic_float_min_max", never_core, Capability::AtomicFloat32MinMaxEXT,
     Capability::AtomicFloat16MinMaxEXT},
};

Capability capability_of(const Inst& declaration) { return static_cast<Capability>(declaration.literal(0)); }

// Whether declaring `capability` gives the module something that it may need and does not have yet.
bool adds_needed(Capability capability, const CapabilitySet& needed, const CapabilitySet& provided) {
  CapabilitySet implied;
  implied.declare(capability);
  return std::ranges::any_of(implied.members(), [&](Capability member) {
    return (needed.has(member) || !is_removable(member)) && !provided.has(member);
  });
}

// The capabilities that stay, and all that they implicitly declare.
CapabilitySet choose_capabilities(Shader& shader) {
  CapabilitySet declared;
  for (const Id id : shader.preamble) {
    if (shader.op(id) == Op::Capability) declared.add({capability_of(shader[id])});
  }
  const bool has_candidate = std::ranges::any_of(declared.members(), is_removable);
  const CapabilitySet needed = has_candidate ? find_needed_capabilities(shader, declared).value_or(declared) : declared;
  CapabilitySet provided;
  for (const Capability capability : declared.members()) {
    if (needed.has(capability) || !is_removable(capability)) provided.declare(capability);
  }
  for (const Capability capability : declared.members()) {
    if (!provided.has(capability) && adds_needed(capability, needed, provided)) provided.declare(capability);
  }
  return provided;
}

bool is_needed_extension(Shader& shader, std::string_view name, const CapabilitySet& capabilities) {
  for (const KnownExtension& known : known_extensions) {
    if (name != known.name) continue;
    if (shader.version >= known.core_since)
      return known.left_out_of_core &&
             any_in_shader(shader, [&](const Inst& inst) { return inst.op == known.left_out_of_core; });
    return known.first == Capability::Shader || std::ranges::any_of(capabilities.members(), [&](Capability member) {
             return member >= known.first && member <= known.last;
           });
  }
  return true;
}

}  // namespace

bool remove_unused_capabilities(Shader& shader) {
  const CapabilitySet capabilities = choose_capabilities(shader);
  HashStack<Id> seen;
  const auto is_repeated = [&](Id id) {
    const Inst& inst = shader[id];
    const uint32_t hash = std::accumulate(inst.literals().begin(), inst.literals().end(), 0U, mix_hash);
    const auto is_same = [&](Id other) {
      return shader.op(other) == inst.op && std::ranges::equal(shader[other].literals(), inst.literals());
    };
    if (seen.find(hash, is_same) != nullptr) return true;
    seen.push(hash, id);
    return false;
  };
  return std::erase_if(shader.preamble, [&](Id id) {
           const Inst& inst = shader[id];
           if (inst.op == Op::Capability && !capabilities.has(capability_of(inst))) return true;
           if (inst.op == Op::Extension && !is_needed_extension(shader, string_in(inst.literals()), capabilities))
             return true;
           return is_repeated(id);
         }) > 0;
}

}  // namespace sheen
