#include "passes/interface/clspv_reflection.h"

#include <algorithm>
#include <map>

#include <spirv/unified1/NonSemanticClspvReflection.h>

#include "ir/constants.h"
#include "ir/entry_points.h"
#include "ir/strings.h"
#include "passes/interface/sites.h"

namespace sheen {
namespace {

// The operand that holds a descriptor set, with the binding after it. The first operand is the instruction set.
std::optional<size_t> clspv_set_operand(uint32_t instruction) {
  switch (instruction) {
    case NonSemanticClspvReflectionConstantDataStorageBuffer:
    case NonSemanticClspvReflectionConstantDataUniform:
    case NonSemanticClspvReflectionLiteralSampler:
    case NonSemanticClspvReflectionProgramScopeVariablesStorageBuffer:
    case NonSemanticClspvReflectionPrintfBufferStorageBuffer: return 1;
    case NonSemanticClspvReflectionArgumentStorageBuffer:
    case NonSemanticClspvReflectionArgumentUniform:
    case NonSemanticClspvReflectionArgumentPodStorageBuffer:
    case NonSemanticClspvReflectionArgumentPodUniform:
    case NonSemanticClspvReflectionArgumentSampledImage:
    case NonSemanticClspvReflectionArgumentStorageImage:
    case NonSemanticClspvReflectionArgumentSampler:
    case NonSemanticClspvReflectionArgumentPointerUniform:
    case NonSemanticClspvReflectionImageArgumentInfoChannelOrderUniform:
    case NonSemanticClspvReflectionImageArgumentInfoChannelDataTypeUniform:
    case NonSemanticClspvReflectionArgumentStorageTexelBuffer:
    case NonSemanticClspvReflectionArgumentUniformTexelBuffer: return 3;
    default: return std::nullopt;
  }
}

std::vector<Id> find_clspv_reflection(const Shader& shader) {
  std::vector<Id> notes;
  for (const Id id : shader.globals) {
    const Inst& inst = shader[id];
    if (inst.op == Op::ExtInst &&
        string_in(shader[inst.operand(0)].literals()).starts_with("NonSemantic.ClspvReflection."))
      notes.push_back(id);
  }
  return notes;
}

// All the variables at one binding have to go to the same place, and stay what they are.
std::map<BindingSlot, BindingSlot> new_slots_after(const Shader& shader, std::span<const InterfaceMove> moves) {
  const auto refuse = [] {
    fail("clspv's reflection in the module cannot describe this change; run strip-non-semantic first");
  };
  std::map<BindingSlot, BindingSlot> slots;
  std::map<BindingSlot, int> staying;
  for (const Id variable : bound_variables(shader)) ++staying[slot_of(shader, variable)];
  for (const auto& [from, to] : moves) {
    if (to.kind.empty() || to.kind == "entry_point") continue;
    if (from.kind != to.kind || !from.binding || !to.binding || from.element || from.size) refuse();
    const BindingSlot slot{to.set.value_or(0), *to.binding};
    if (slots.try_emplace({from.set.value_or(0), *from.binding}, slot).first->second != slot) refuse();
    --staying[slot];
  }
  for (const auto& [from, to] : slots) {
    if (staying[from] > 0) refuse();
  }
  return slots;
}

void update_kernel_name(Shader& shader, Inst& kernel) {
  const auto entry_point =
      std::ranges::find(shader.entry_points, kernel.operand(1), [&](Id id) { return entry_function_of(shader[id]); });
  if (entry_point == shader.entry_points.end()) return;
  const std::string_view name = entry_point_name(shader[*entry_point]);
  if (name != string_in(shader[kernel.operand(2)].literals()))
    kernel.operand(2) = shader.intern(Op::String, {}, {}, string_words(name));
}

}  // namespace

void update_clspv_reflection(Shader& shader, std::span<const InterfaceMove> moves) {
  const std::vector<Id> notes = find_clspv_reflection(shader);
  if (notes.empty()) return;
  const std::map<BindingSlot, BindingSlot> slots = new_slots_after(shader, moves);
  for (const Id id : notes) {
    Inst& note = shader[id];
    if (note.literal(0) == NonSemanticClspvReflectionKernel && note.operands().size() > 2)
      update_kernel_name(shader, note);
    const std::optional<size_t> first = clspv_set_operand(note.literal(0));
    if (!first || note.operands().size() < *first + 2) continue;
    const std::optional<uint32_t> set = constant_index(shader, note.operand(*first));
    const std::optional<uint32_t> binding = constant_index(shader, note.operand(*first + 1));
    const auto found = set && binding ? slots.find({*set, *binding}) : slots.end();
    if (found == slots.end()) continue;
    note.operand(*first) = uint_constant(shader, found->second.set);
    note.operand(*first + 1) = uint_constant(shader, found->second.binding);
  }
}

}  // namespace sheen
