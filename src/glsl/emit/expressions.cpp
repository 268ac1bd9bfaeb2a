#include "glsl/emit/expressions.h"

#include <algorithm>

#include "glsl/builtins/builtins.h"
#include "glsl/check/conversions.h"
#include "glsl/check/nodes.h"
#include "glsl/emit/choices.h"
#include "glsl/emit/constructors.h"
#include "glsl/emit/debug_info.h"
#include "glsl/emit/emitter.h"
#include "glsl/emit/functions.h"
#include "glsl/emit/locals.h"
#include "glsl/emit/operations.h"
#include "glsl/emit/places.h"
#include "glsl/limits.h"
#include "ir/constants.h"
#include "ir/strings.h"
#include "ir/types.h"
#include "support/error.h"

namespace sheen::glsl {
namespace {

Id constant_of_components(Emitter& emitter, const Type* type, const Component* values) {
  const Id id = ir_type(emitter, type);
  if (type->is_scalar()) return constant_of(emitter.shader, id, stored_bits(*values, type->base));
  SmallVector<Id> parts;
  for (uint32_t index = 0, count = element_count(emitter.shader, id); index < count; ++index) {
    const Type* part = type->is_struct() ? type->members()[index].type : indexed_type(type);
    parts.push_back(constant_of_components(emitter, part, values));
    values += part->components;
  }
  return composite_constant(emitter.shader, id, parts);
}

// Each use of a table shares its components, and must not cost its length.
Id emit_constant_node(Emitter& emitter, const Expression& constant) {
  if (constant.undefined_part != nullptr && emitter.code.function && !emitter.code.is_specializing)
    emit_value(emitter, *constant.undefined_part);
  if (constant.type->is_basic()) return emit_constant(emitter, constant.type, constant.components());
  if (constant.type->is_reference()) {
    // A shader that spells addresses as pairs may lack 64-bit integers.
    const bool as_pair = emitter.checker.dialect.enabled(Extension::EXT_buffer_reference_uvec2);
    const Type* address = as_pair ? basic_type(Base::Uint, 2) : basic_type(Base::Uint64);
    const Component words[] = {*constant.values, {constant.values->bits >> 32}};
    return emit_conversion(emitter, emit_constant(emitter, address, words), address, constant.type);
  }
  Id& id = emitter.code.aggregate_constants[{constant.type, constant.values}];
  if (!id) id = constant_of_components(emitter, constant.type, constant.values);
  return id;
}

Id emit_length(Emitter& emitter, const Expression& node) {
  const Expression& operand = node.operand(0);
  const Type* type = basic_type(node.type->base == Base::Int64 ? Base::Uint64 : Base::Uint);
  Id length;
  if (operand.type->is_cooperative_matrix()) {
    const bool is_khr = operand.type->kind == TypeKind::CooperativeMatrix;
    length = emit_operation(emitter, is_khr ? Op::CooperativeMatrixLengthKHR : Op::CooperativeMatrixLengthNV,
                            ir_type(emitter, type), {ir_type(emitter, operand.type)});
  } else {
    MemoryPlace block = emit_place(emitter, operand);
    block.indices.pop_back();
    length =
        emitter.builder.emit(Op::ArrayLength, ir_type(emitter, type), {pointer_to(emitter, block)}, {operand.member});
  }
  return emit_conversion(emitter, length, type, node.type);
}

// The target's indices come first, then the value, and only then the old value of the target.
Id emit_assignment(Emitter& emitter, const Expression& assignment) {
  const MemoryPlace target = emit_place(emitter, assignment.operand(0));
  const Type* type = assignment.type;
  const bool is_step = assignment.kind == ExpressionKind::Step;
  TypedValue value{};
  if (is_step) {
    value.type = type->is_cooperative_matrix() ? type : basic_type(type->base);
    value.id = emit_filled(emitter, value.type, converted({1}, Base::Int, type->base));
  } else {
    value = {emit_value(emitter, assignment.operand(1)), assignment.operand(1).type};
  }
  Id old;
  if (assignment.operation != Operation::None) {
    old = load(emitter, target);
    value.id = emit_binary(emitter, assignment.operation, {old, type}, value, type, flags_of(assignment));
  }
  if (assignment.inverts_y) {
    const Id y = emit_unary(emitter, Operation::Negate, {emit_extract(emitter, value.id, {1}), float_type()}, {});
    value.id = emitter.builder.insert(y, value.id, {1});
  }
  store(emitter, target, value.id);
  return assignment.is_postfix ? old : value.id;
}

bool continues_chain(const Expression& expression, Known known) {
  return (expression.kind == ExpressionKind::Binary || expression.kind == ExpressionKind::Convert) &&
         expression.known == known;
}

// A chain of operators leans to the left, and may be as long as the source.
Id emit_chain(Emitter& emitter, const Expression& last) {
  SmallVector<const Expression*> chain;
  const Expression* first = &last;
  do {
    chain.push_back(first);
    first = first->operands[0];
  } while (continues_chain(*first, last.known) && !emitter.code.specialized_values.contains(first));
  TypedValue value{emit_value(emitter, *first), first->type};
  for (; !chain.empty(); chain.pop_back()) {
    const Expression& link = *chain.back();
    const DebugLine line(emitter, link.location);
    if (link.kind == ExpressionKind::Convert) {
      value.id = emit_conversion(emitter, value.id, value.type, link.type, flags_of(link));
    } else if (link.operation == Operation::And || link.operation == Operation::Or) {
      value.id = emit_short_circuit(emitter, link, value.id);
    } else {
      const TypedValue right{emit_value(emitter, link.operand(1)), link.operand(1).type};
      value.id = emit_binary(emitter, link.operation, value, right, link.type, flags_of(link));
    }
    value.type = link.type;
    if (link.known == Known::AtSpecialization) emitter.code.specialized_values[&link] = value.id;
  }
  return value.id;
}

// A part of a specialisation constant, or an element that one chooses.
Id emit_specialized_part(Emitter& emitter, const Expression& part) {
  const Id whole = emit_value(emitter, part.operand(0));
  if (part.kind == ExpressionKind::Member) return emit_extract(emitter, whole, {part.member});
  if (part.kind == ExpressionKind::Swizzle)
    return emit_swizzle(emitter, whole, std::span(part.lanes).first(part.type->rows));
  const Expression& index = part.operand(1);
  if (index.is_constant()) return emit_extract(emitter, whole, {static_cast<uint32_t>(index.values->bits)});
  const TypedValue chosen{emit_value(emitter, index), index.type};
  Id element = emit_extract(emitter, whole, {0});
  for (uint32_t other = 1; other < element_count(emitter.shader, emitter.shader.type_of(whole)); ++other) {
    const TypedValue number{emit_filled(emitter, index.type, {other}), index.type};
    const Id is_chosen = emit_binary(emitter, Operation::Equal, chosen, number, bool_type(), {});
    element = emit_select(emitter, is_chosen, emit_extract(emitter, whole, {other}), element);
  }
  return element;
}

Id emit_node(Emitter& emitter, const Expression& expression) {
  if (names_a_place(expression)) return load(emitter, emit_place(emitter, expression));
  switch (expression.kind) {
    case ExpressionKind::Constant: return emit_constant_node(emitter, expression);
    case ExpressionKind::String: return emitter.shader.intern(Op::String, {}, {}, string_words(*expression.text));
    case ExpressionKind::Zero: return null_constant(emitter.shader, ir_type(emitter, expression.type));
    case ExpressionKind::Variable: return specialization_constant(emitter, *expression.variable);
    case ExpressionKind::FunctionName: return function_id(emitter, *expression.function);
    case ExpressionKind::Member:
    case ExpressionKind::Index:
    case ExpressionKind::Swizzle: return emit_specialized_part(emitter, expression);
    case ExpressionKind::Length: return emit_length(emitter, expression);
    case ExpressionKind::Unary:
      return emit_unary(emitter, expression.operation, {emit_value(emitter, expression.operand(0)), expression.type},
                        flags_of(expression));
    case ExpressionKind::Binary:
    case ExpressionKind::Convert: return emit_chain(emitter, expression);
    case ExpressionKind::Assign:
    case ExpressionKind::Step: return emit_assignment(emitter, expression);
    case ExpressionKind::Conditional: return emit_conditional(emitter, expression);
    case ExpressionKind::Sequence:
      for (const Expression* part : expression.operands.first(expression.operands.size() - 1))
        emit_effects(emitter, *part);
      return emit_value(emitter, *expression.operands.back());
    case ExpressionKind::Construct: return emit_constructor(emitter, expression);
    case ExpressionKind::NonUniform:
      return emitter.builder.emit(Op::CopyObject, ir_type(emitter, expression.type),
                                  {emit_value(emitter, expression.operand(0))}, {}, flags_of(expression));
    case ExpressionKind::Call: return emit_call(emitter, expression);
    case ExpressionKind::BuiltinCall: return emit_builtin_call(emitter, expression);
    case ExpressionKind::Error: break;
  }
  return {};
}

// Through the lengths of arrays these share their operands, and can nest deeper than any one expression.
Id emit_specialized(Emitter& emitter, const Expression& expression) {
  EmittedCode& code = emitter.code;
  Id& value = code.specialized_values[&expression];
  if (value) return value;
  if (++code.specialization_depth > limits::specialization_depth)
    fail("specialisation constants depend on each other deeper than the limit of {} levels",
         limits::specialization_depth);
  value = emit_node(emitter, expression);
  --code.specialization_depth;
  return value;
}

}  // namespace

Id emit_value(Emitter& emitter, const Expression& expression) {
  if (expression.is_nonuniform) require_capability(emitter, spv::Capability::ShaderNonUniform);
  bool& is_specializing = emitter.code.is_specializing;
  // A constant is a global either way, but emit_constant() wants to know where it is going.
  const bool was_specializing = std::exchange(
      is_specializing, expression.is_constant() ? is_specializing : expression.known == Known::AtSpecialization);
  const DebugLine line(emitter, expression.location);
  const Id value = expression.known == Known::AtSpecialization ? emit_specialized(emitter, expression)
                                                               : emit_node(emitter, expression);
  is_specializing = was_specializing;
  return value;
}

void emit_effects(Emitter& emitter, const Expression& expression) {
  if (names_a_place(expression)) {
    emit_place(emitter, expression);
  } else if (!expression.is_constant_expression() && expression.kind != ExpressionKind::String) {
    emit_value(emitter, expression);
  }
}

Id emit_constant(Emitter& emitter, const Type* type, Components values) {
  if (!emitter.code.function || emitter.code.is_specializing || !type->is_scalar_or_vector() ||
      !is_storage_only(emitter.checker, type->base))
    return constant_of_components(emitter, type, values.data());
  // Such a type has no constants, so a wider one is converted.
  SmallVector<Component, 4> rounded;
  for (const Component value : values) rounded.push_back(from_stored_bits(stored_bits(value, type->base), type->base));
  const Type* wide = with_base(type, widened(type->base));
  return emit_conversion(emitter, constant_of_components(emitter, wide, rounded.begin()), wide, type);
}

Flags flags_of(const Expression& expression) {
  using enum ExpressionKind;
  const ExpressionKind kind = expression.kind;
  Flags flags = precision_flags(std::max(expression.precision, expression.operation_precision));
  if (expression.is_nonuniform) flags |= Flag::NonUniform;
  if (expression.is_precise && is_floating(expression.type->base) &&
      (kind == Unary || kind == Binary || kind == Assign || kind == Step || kind == BuiltinCall))
    flags |= exact_float | Flag::NoContraction;
  return flags;
}

}  // namespace sheen::glsl
