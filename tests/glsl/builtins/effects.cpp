#include "effects.h"

#include "analysis/memory.h"
#include "ir/annotations.h"
#include "ir/constants.h"
#include "ir/requirements.h"
#include "ir/strings.h"
#include "ir/types.h"
#include "ir/walk.h"
#include "support/format.h"

namespace sheen::testing {
namespace {

// Front ends differ in the precision of what only moves values. And glslang lets a packed word lose bits.
bool computes(Op op) {
  switch (op) {
    case Op::PackHalf2x16:
    case Op::PackSnorm2x16:
    case Op::PackUnorm2x16:
    case Op::PackSnorm4x8:
    case Op::PackUnorm4x8:
    case Op::StencilAttachmentReadEXT:
    case Op::Load:
    case Op::AccessChain:
    case Op::CompositeConstruct:
    case Op::CompositeExtract:
    case Op::CompositeInsert:
    case Op::VectorShuffle:
    case Op::Image: return false;
    default: return true;
  }
}

std::string expression_text(const Shader& shader, Id id) {
  const Inst& inst = shader[id];
  if (inst.op == Op::Constant) return formatted("{}", *scalar_bits(shader, id));  // a scope may have either sign
  if (inst.op == Op::String || inst.op == Op::ExtInstImport) return std::string(string_in(inst.literals()));
  if (inst.op == Op::Function) return formatted("function {}", expression_text(shader, inst.operand(0)));
  if (inst.op == Op::Block) return "block";
  if (inst.op == Op::TypePointer) return "pointer";
  if (inst.op == Op::Variable) {
    return formatted("variable {}.{}", inst.literal(0),
                     decoration_value(shader, id, spv::Decoration::Binding).value_or(0));
  }
  std::string text(op_name(inst.op));
  if (inst.flags.any(Flag::RelaxedPrecision) && computes(inst.op)) text += " mediump";
  if (inst.type && !is_pointer(shader, inst.type)) text += formatted("<{}>", expression_text(shader, inst.type));
  text += "(";
  for (const Id operand : inst.operands()) text += expression_text(shader, operand) + ", ";
  const bool has_empty_mask = inst.literals().size() == 1 && inst.literal(0) == 0 &&
                              (inst.op == Op::CooperativeMatrixLoadNV || inst.op == Op::CooperativeMatrixStoreNV ||
                               inst.op == Op::CooperativeMatrixLoadKHR || inst.op == Op::CooperativeMatrixStoreKHR);
  for (const uint32_t word : has_empty_mask ? Words{} : inst.literals()) text += formatted("#{}", word);
  return text + ")";
}

}  // namespace

std::map<uint32_t, std::string> effects_by_part(const Shader& shader) {
  std::map<uint32_t, std::string> parts;
  uint32_t part = 0;
  for_each_in_shader(shader, [&](Id id) {
    const Inst& inst = shader[id];
    if (!inst.has(Trait::Writes) || inst.op == Op::Return || inst.op == Op::ReturnValue) return;
    if (inst.op == Op::Store &&
        decoration_value(shader, root_of(shader, inst.operand(0)), spv::Decoration::Binding) == 0) {
      part = constant_index(shader, inst.operand(1)).value_or(0);
    } else {
      parts[part] += expression_text(shader, id) + "\n";
    }
  });
  return parts;
}

std::set<std::string> capabilities_of(const Shader& shader) {
  CapabilitySet declared;
  for (const Id id : shader.preamble) {
    if (shader.op(id) == Op::Capability) declared.declare(static_cast<spv::Capability>(shader[id].literal(0)));
  }
  std::set<std::string> names;
  for (const spv::Capability capability : declared.members())
    names.emplace(enumerant_name(*find_enumerant(OperandKind::Capability, static_cast<uint32_t>(capability))));
  if (names.contains("BFloat16TypeKHR")) names.erase("Float16");  // glslang adds it for no reason
  return names;
}

}  // namespace sheen::testing
