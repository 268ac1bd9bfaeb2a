#include "spirv/read_extended.h"

#include "ir/builder.h"
#include "ir/check/verify.h"
#include "ir/constants.h"
#include "ir/debug_info.h"
#include "passes/edit/repairs.h"
#include "spirv/older_debug_set.h"
#include "spirv/read_globals.h"
#include "support/error.h"

namespace sheen {

IdKind ExtendedReader::kind_of_set(std::string_view name) const {
  if (name == "GLSL.std.450") return IdKind::GlslSet;
  if (name == "OpenCL.std") reject_opencl();
  if (name == "DebugInfo") return IdKind::IgnoredSet;
  if (name == older_debug_set) return strips_debug_ ? IdKind::IgnoredSet : IdKind::OlderDebugSet;
  if (name.starts_with(debug_set_prefix)) return strips_debug_ ? IdKind::IgnoredSet : IdKind::DebugSet;
  // The operands of these two kinds are all ids, so they can be carried without their grammar.
  if (name.starts_with("NonSemantic.")) return IdKind::NonSemanticSet;
  if (name.starts_with("SPV_AMD_")) return IdKind::Defined;
  fail<UnknownFeatureError>("unknown extended instruction set '{}'", name);
}

void ExtendedReader::read_import(const Decoded& decoded) {
  const std::string_view name = string_in(decoded.literals);
  const IdKind kind = kind_of_set(name);
  has_newer_set_ |= kind == IdKind::DebugSet;
  has_older_set_ |= kind == IdKind::OlderDebugSet;
  const bool is_held =
      kind == IdKind::Defined || kind == IdKind::NonSemanticSet || (kind == IdKind::DebugSet && name != debug_set);
  decoder_.define(decoded.result, kind, is_held ? shader_.intern(Op::ExtInstImport, {}, {}, decoded.literals) : Id{});
}

void ExtendedReader::declare(const RawInst& raw, const Decoded& decoded) {
  if (op_info(decoded.op).set == OpSet::Glsl || decoder_.is_of_set(decoded, IdKind::Defined))
    fail("this instruction cannot stand outside a function");
  Op op = decoded.op;
  const bool is_older = decoder_.is_of_set(decoded, IdKind::OlderDebugSet);
  if (is_older) op = find_op(OpSet::DebugInfo, decoded.literals[0]).value_or(op);
  const bool is_position =
      op == Op::DebugLine || op == Op::DebugNoLine || op == Op::DebugScope || op == Op::DebugNoScope;
  if (is_position || (is_older && !is_in_older_set(op)) || decoder_.is_of_set(decoded, IdKind::IgnoredSet)) {
    decoder_.define(decoded.result, IdKind::Ignored);
    return;
  }
  const Id id = shader_.add_global(op, decoder_.lookup_type(decoded.type));
  decoder_.define(decoded.result, IdKind::Defined, id);
  declared_.push_back({id, raw.offset});
}

void ExtendedReader::resolve() {
  for (const Declared& declared : declared_) {
    const Decoded decoded = decoder_.decode(decoder_.binary.at(declared.offset));
    if (decoder_.is_of_set(decoded, IdKind::OlderDebugSet)) {
      shader_.set_operands(declared.id, older_operands(declared, decoded.ids.subspan(1)));
      check_declaration(shader_, declared.id);
      continue;
    }
    SmallVector<Id> operands;
    for (const uint32_t id : decoded.ids) operands.push_back(operand_for(id, declared.offset));
    shader_.reshape(declared.id, operands, decoded.literals);
    // One that has lost an operand will be removed, unless it is debug information.
    if (lost_.empty() || lost_.back().offset != declared.offset || shader_[declared.id].has(Trait::Weak))
      check_instruction(shader_, declared.id);
  }
  if (has_older_set_ && !has_newer_set_) shader_.intern(Op::ExtInstImport, {}, {}, string_words(older_debug_set));
}

Id ExtendedReader::operand_for(uint32_t id, uint32_t offset) {
  if (const Id known = decoder_.entry(id).id) return known;
  lost_.push_back({id, offset});
  return shader_.create(Op::Removed);
}

SmallVector<Id> ExtendedReader::older_operands(const Declared& declared, Words words) {
  Inst& inst = shader_[declared.id];
  SmallVector<Id> operands;
  for (size_t index = 0; const uint32_t word : words) {
    const OlderOperand role = older_operand(inst.op, index++);
    const Id id = role == OlderOperand::Number ? uint_constant(shader_, word) : operand_for(word, declared.offset);
    if (role == OlderOperand::Composite) {
      if (shader_[id].has(Trait::Weak)) inst.set_location(shader_.add_location({.scope = id}));
    } else if (role == OlderOperand::Function) {
      if (shader_.op(id) == Op::Function) definitions_.push_back({declared.id, id});
    } else {
      operands.push_back(id);
    }
  }
  if (inst.op == Op::DebugTypeBasic) operands.push_back(uint_constant(shader_, 0));
  return operands;
}

void ExtendedReader::finish() {
  for (const auto [description, function] : definitions_) {
    Builder builder(shader_, after_params(shader_, body_of(shader_, function)));
    builder.set_location(shader_.add_location({.scope = description}));
    builder.emit(Op::DebugFunctionDefinition, shader_.type_of(description), {description, function});
  }
  for (const Reference& reference : lost_) {
    decoder_.binary.at(reference.offset);
    if (decoder_.entry(reference.target).kind == IdKind::Undefined) fail("%{} is never defined", reference.target);
  }
  if (!lost_.empty()) remove_orphans(shader_);
}

}  // namespace sheen
