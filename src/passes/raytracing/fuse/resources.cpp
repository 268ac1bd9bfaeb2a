#include "passes/raytracing/fuse/resources.h"

#include <algorithm>

#include "analysis/memory.h"
#include "analysis/resources.h"
#include "ir/annotations.h"
#include "ir/preamble.h"
#include "ir/walk.h"
#include "passes/raytracing/fuse/machine.h"
#include "passes/raytracing/word_access.h"
#include "support/error.h"

namespace sheen::rt {
namespace {

using spv::Capability;
using spv::Decoration;

Id descriptor_type(const Shader& shader, Id variable) {
  return without_array_levels(shader, held_type(shader, variable));
}
bool is_storage_image(const Inst& type) { return type.op == Op::TypeImage && type.literal(4) == 2; }

}  // namespace

void require_fusable_resources(const Shader& shader) {
  if (shader.has_capability(Capability::PushConstantBanksNV)) fail("its push constants are in banks");
  for (const Id id : shader.globals) {
    if (has_decoration(shader, id, Decoration::BufferBlock))
      fail("ray tracing needs SPIR-V 1.4, which has no BufferBlock");
    if (shader.op(id) == Op::UntypedVariableKHR && !has_decoration(shader, id, Decoration::BuiltIn))
      fail("{} is an untyped variable", describe(shader, id));
  }
}

void merge_push_constants(Shader& shader) {
  std::vector<WordHome> blocks;
  uint32_t bytes = 1;
  const Id start = uint_constant(shader, 0);
  for (const Id id : shader.globals) {
    if (shader.op(id) != Op::Variable || mode_of(shader, id) != Mode::PushConstant) continue;
    blocks.push_back({id, start});
    bytes = std::max(bytes, declared_size(shader, held_type(shader, id)));
  }
  if (blocks.size() < 2) return;
  const Id merged = add_word_block(shader, "sheen_push_constants", Mode::PushConstant, (bytes + 3) / 4);
  const WordAt word_at = [&](Builder& builder, Id index) { return builder.access_chain(merged, {start, index}); };
  for (const Id function : shader.functions) move_to_words(shader, function, blocks, Packing::Declared, word_at);
  for (const WordHome& block : blocks) shader.remove(block.variable);
}

void mark_aliases(Shader& shader) {
  std::map<std::pair<uint32_t, uint32_t>, std::vector<Id>> by_binding;
  for (const Id id : shader.globals) {
    if (shader.op(id) != Op::Variable) continue;
    if (mode_of(shader, id) != Mode::StorageBuffer && !is_storage_image(shader[descriptor_type(shader, id)])) continue;
    by_binding[binding_of(shader, id)].push_back(id);
  }
  const auto is_read_only = [&](Id variable) { return has_decoration(shader, variable, Decoration::NonWritable); };
  for (const auto& [place, variables] : by_binding) {
    if (variables.size() < 2 || std::ranges::all_of(variables, is_read_only)) continue;
    for (const Id variable : variables) {
      for (const Id target : {variable, descriptor_type(shader, variable)})
        remove_annotations_if(shader, target,
                              [](const Inst& note) { return is_decoration(note, Decoration::Restrict); });
      if (!has_decoration(shader, variable, Decoration::Aliased)) decorate(shader, variable, Decoration::Aliased);
    }
  }
}

void adopt_vulkan_memory_model(Shader& shader) {
  constexpr auto vulkan = static_cast<uint32_t>(spv::MemoryModel::Vulkan);
  const Id model = *std::ranges::find(shader.preamble, Op::MemoryModel, [&](Id id) { return shader.op(id); });
  if (std::exchange(shader[model].literals()[1], vulkan) == vulkan) return;
  bool differs = std::ranges::any_of(shader.globals, [&](Id id) {
    const bool is_built_in = has_decoration(shader, id, Decoration::BuiltIn);  // the machine has its own
    return !is_built_in && has_decoration_within(shader, id, {Decoration::Coherent, Decoration::Volatile});
  });
  for_each_in_shader(shader, [&](Id id) {
    const Op op = shader.op(id);
    differs |= op == Op::MemoryBarrier || op == Op::ControlBarrier || op_name(op).starts_with("Atomic");
  });
  if (differs) {
    fail(
        "it synchronises by GLSL's memory model, and another shader uses Vulkan's; "
        "compile it with `#pragma use_vulkan_memory_model`");
  }
}

}  // namespace sheen::rt
