#include "glsl/builtins/spirv_instruction.h"

#include "glsl/builtins/emit_call.h"
#include "glsl/check/expressions.h"
#include "glsl/check/nodes.h"
#include "glsl/check/spirv_qualifiers.h"
#include "glsl/emit/emitter.h"
#include "glsl/emit/expressions.h"
#include "glsl/emit/functions.h"
#include "glsl/emit/places.h"
#include "ir/check/verify.h"
#include "ir/grammar.h"
#include "ir/placement.h"
#include "ir/strings.h"
#include "support/error.h"

namespace sheen::glsl {
namespace {

QualifierSet parameter_flags(const Expression& call, size_t index) {
  const std::span<Variable*> parameters = call.function->parameters;
  return index < parameters.size() ? parameters[index]->qualifiers.flags : QualifierSet{};
}

bool is_passed_by_pointer(const Expression& call, size_t index) {
  if (index >= call.function->parameters.size()) return false;
  const Qualifiers& qualifiers = call.function->parameters[index]->qualifiers;
  return qualifiers.has(Qualifier::SpirvByReference) || qualifiers.storage != Storage::ParameterIn;
}

uint32_t literal_word(const Expression& constant) {
  return static_cast<uint32_t>(stored_bits(constant.values[0], constant.type->base));
}

// The others declare something, or belong to the structure of a function.
bool can_be_called(Op op) {
  switch (op) {
    case Op::Nop:
    case Op::Variable:
    case Op::UntypedVariableKHR:
    case Op::FunctionCall:
    case Op::ExtInst:
    case Op::ExtInstWithForwardRefsKHR:
    case Op::Return:
    case Op::ReturnValue: return false;
    default: return placement_of(op) == Placement::Code && !has_trait(op, Trait::Construct);
  }
}

Op find_instruction(Checker& checker, Location location, const SpirvInstruction& instruction) {
  const std::string_view set = instruction.set;
  if (set.starts_with("SPV_AMD_") ||
      (set.starts_with("NonSemantic.") && !set.starts_with("NonSemantic.Shader.DebugInfo")))
    return Op::ExtInst;
  if (!set.empty() && set != "GLSL.std.450") {
    checker.messages.error(location, "unknown extended instruction set '{}'", set);
    return Op::Nop;
  }
  const std::optional<Op> op = find_op(set.empty() ? OpSet::Core : OpSet::Glsl, instruction.number);
  if (op && can_be_called(*op)) return *op;
  if (op) {
    checker.messages.error(location, "Op{} cannot be called as a function", op_name(*op));
  } else {
    checker.messages.error(location, "{} has no instruction {}", set.empty() ? "SPIR-V" : set, instruction.number);
  }
  return Op::Nop;
}

// Whether ids and literals come as the grammar lists them.
bool follows_grammar(const Expression& call, Op op) {
  ShapeCursor shape(op);
  for (size_t index = 0; index < call.operands.size(); ++index) {
    const bool is_literal = parameter_flags(call, index).any(Qualifier::SpirvLiteral);
    if (shape.done() || shape.at_id() == is_literal) return false;
    try {
      shape.advance(is_literal ? literal_word(call.operand(index)) : 0);
    } catch (const UnknownFeatureError&) {
      return false;
    }
  }
  return shape.may_end() && op_info(op).has_type != call.type->is_void();
}

}  // namespace

const SpirvInstruction* check_spirv_instruction(Checker& checker, const syntax::Function& syntax) {
  const auto qualifier =
      std::ranges::find(syntax.qualifiers, syntax::QualifierKind::SpirvInstruction, &syntax::Qualifier::kind);
  if (qualifier == syntax.qualifiers.end()) return nullptr;
  check_spirv_requirements(checker, *qualifier->spirv);
  SpirvInstruction* instruction = checker.make(SpirvInstruction{.variadic = syntax.variadic});
  const size_t earlier_errors = checker.messages.error_count();
  std::optional<int64_t> number;
  for (const syntax::NamedValue& named : qualifier->spirv->named) {
    const std::string_view name = checker.names[named.name];
    if (name == "id" && named.value != nullptr) {
      number = check_known_integer(checker, *named.value, "the id of an instruction");
      continue;
    }
    const Expression* set = name == "set" && named.value != nullptr ? check_expression(checker, *named.value) : nullptr;
    if (set != nullptr && set->kind == ExpressionKind::String) {
      instruction->set = *set->text;
    } else {
      checker.messages.error(named.location, "spirv_instruction takes `id = NUMBER` and `set = \"NAME\"`");
    }
  }
  if (syntax.body != nullptr) checker.messages.error(syntax.location, "a spirv_instruction cannot have a body");
  if (checker.messages.error_count() != earlier_errors) return instruction;
  if (!number) {
    checker.messages.error(qualifier->location, "spirv_instruction needs `id = NUMBER`");
    return instruction;
  }
  instruction->number = static_cast<uint32_t>(*number);
  instruction->op = find_instruction(checker, qualifier->location, *instruction);
  return instruction;
}

void check_spirv_call(Checker& checker, Expression& call) {
  const Op op = call.function->instruction->op;
  if (op == Op::Nop) return;
  call.has_effects = true;
  for (size_t index = 0; index < call.operands.size(); ++index) {
    const Expression& argument = call.operand(index);
    Variable* pointee = is_passed_by_pointer(call, index) ? root_variable(argument) : nullptr;
    if (pointee != nullptr) pointee->is_written = true;
    if (!parameter_flags(call, index).any(Qualifier::SpirvLiteral)) continue;
    if (op == Op::ExtInst)
      return checker.messages.error(argument.location, "the instructions of this set take no spirv_literal");
    if (!argument.is_constant() || !argument.type->is_scalar() || bit_width(argument.type->base) > 32)
      return checker.messages.error(argument.location, "a spirv_literal must be a constant scalar of at most 32 bits");
  }
  if (op != Op::ExtInst && !follows_grammar(call, op)) {
    checker.messages.error(call.location, "this call of '{}' does not have the operands and the result of Op{}",
                           checker.names[call.function->name], op_name(op));
  }
}

Id emit_spirv_call(Emitter& emitter, const Expression& call) {
  const SpirvInstruction& instruction = *call.function->instruction;
  Shader& shader = emitter.shader;
  SmallVector<Id> operands;
  SmallVector<uint32_t> literals;
  if (instruction.op == Op::ExtInst) {
    operands.push_back(shader.intern(Op::ExtInstImport, {}, {}, string_words(instruction.set)));
    literals.push_back(instruction.number);
  }
  for (size_t index = 0; index < call.operands.size(); ++index) {
    const Expression& argument = call.operand(index);
    if (parameter_flags(call, index).any(Qualifier::SpirvLiteral)) {
      literals.push_back(literal_word(argument));
    } else if (argument.kind == ExpressionKind::String) {
      operands.push_back(emit_string(emitter, argument));
    } else if (is_passed_by_pointer(call, index)) {
      operands.push_back(pointer_to(emitter, emit_place(emitter, argument)));
    } else {
      operands.push_back(emit_value(emitter, argument));
    }
  }
  if (has_trait(instruction.op, Trait::Terminator)) {
    emit_terminator(emitter, instruction.op, operands);
    return {};
  }
  const Id type = op_info(instruction.op).has_type ? ir_type(emitter, call.type) : Id{};
  const Id result = emitter.builder.emit(instruction.op, type, operands, literals, flags_of(call));
  // The types of the operands are the author's choice, and the passes rely on them.
  check_instruction(shader, result);
  return call.type->is_void() ? Id{} : result;
}

}  // namespace sheen::glsl
