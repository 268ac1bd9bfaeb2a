#include "glsl/check/nodes.h"

#include <algorithm>

#include "glsl/check/checker.h"

namespace sheen::glsl {
namespace {

// The operand that a member, element or swizzle is a part of. Null for any other node, and behind a reference.
const Expression* enclosing_object(const Expression& expression) {
  const ExpressionKind kind = expression.kind;
  if (kind != ExpressionKind::Member && kind != ExpressionKind::Index && kind != ExpressionKind::Swizzle &&
      kind != ExpressionKind::NonUniform)
    return nullptr;
  return expression.operand(0).type->is_reference() ? nullptr : expression.operands[0];
}

const Expression& outermost_object(const Expression& expression) {
  const Expression* object = &expression;
  while (const Expression* around = enclosing_object(*object)) object = around;
  return *object;
}

bool spreads_nonuniform(ExpressionKind kind) {
  using enum ExpressionKind;
  return kind == Member || kind == Index || kind == Swizzle || kind == Unary || kind == Binary || kind == Convert ||
         kind == Construct;
}

}  // namespace

Expression* make_expression(Checker& checker, ExpressionKind kind, Location location, const Type* type,
                            ListView<Expression*> operands) {
  auto* node = checker.make<Expression>();
  node->kind = kind;
  node->location = location;
  node->type = type;
  if (operands.empty()) return node;
  node->operands = {checker.arena.allocate<Expression*>(operands.size()), operands.size()};
  std::ranges::copy(operands, node->operands.begin());
  for (const Expression* operand : operands) {
    node->has_effects = node->has_effects || operand->has_effects;
    node->is_nonuniform = node->is_nonuniform || (operand->is_nonuniform && spreads_nonuniform(kind));
  }
  return node;
}

Expression* make_error(Checker& checker, Location location) {
  return make_expression(checker, ExpressionKind::Error, location, error_type());
}

Expression* make_constant_view(Checker& checker, Location location, const Type* type, const Component* values) {
  Expression* node = make_expression(checker, ExpressionKind::Constant, location, type);
  node->known = Known::Now;
  node->values = values;
  return node;
}

Expression* make_constant(Checker& checker, Location location, const Type* type, ListView<Component> values) {
  auto* copy = checker.arena.allocate<Component>(values.size());
  std::ranges::copy(values, copy);
  return make_constant_view(checker, location, type, copy);
}

Expression* make_int_constant(Checker& checker, Location location, int32_t value) {
  return make_constant(checker, location, int_type(), {Component::of_integer(value)});
}

Expression* make_variable_use(Checker& checker, Location location, Variable& variable) {
  variable.is_used = true;
  // The older model has no way to say this of one reference.
  if (without_arrays(variable.type)->is_reference() &&
      variable.qualifiers.has(coherence_qualifiers | Qualifier::Volatile | Qualifier::NonPrivate))
    checker.modes.vulkan_memory_model = true;
  if (variable.alias != nullptr) {
    Expression* copy = checker.make(*variable.alias);
    copy->location = location;
    return copy;
  }
  Expression* value = variable.value;
  if (variable.type->is_error() || (value != nullptr && value->is_error())) return make_error(checker, location);
  Expression* use = nullptr;
  if (value != nullptr && !variable.is_specialization_constant) {
    use = make_constant_view(checker, location, variable.type, value->values);
    use->undefined_part = value->undefined_part;
  } else {
    use = make_expression(checker, ExpressionKind::Variable, location, variable.type);
    use->variable = &variable;
    use->is_nonuniform = variable.qualifiers.has(Qualifier::NonUniform);
    if (value != nullptr) {
      use->known = Known::AtSpecialization;
      use->with_defaults = with_default_values(checker, value);
    }
  }
  use->precision = variable.qualifiers.precision;
  return use;
}

Statement* make_statement(Checker& checker, StatementKind kind, Location location) {
  auto* statement = checker.make<Statement>();
  statement->kind = kind;
  statement->location = location;
  return statement;
}

std::optional<int64_t> integer_value(const Expression& expression) {
  if (!expression.is_constant() || !expression.type->is_scalar() || !is_integer(expression.type->base)) return {};
  return expression.values->integer();
}

Expression* with_default_values(Checker& checker, Expression* expression) {
  if (expression->is_constant()) return expression;
  return expression->with_defaults != nullptr ? expression->with_defaults : make_error(checker, expression->location);
}

Variable* root_variable(const Expression& expression) {
  const Expression& object = outermost_object(expression);
  return object.kind == ExpressionKind::Variable ? object.variable : nullptr;
}

QualifierSet access_qualifiers(const Expression& expression) {
  QualifierSet qualifiers;
  for (const Expression* part = &expression; part != nullptr; part = enclosing_object(*part)) {
    if (part->kind == ExpressionKind::Variable) qualifiers |= part->variable->qualifiers.flags;
    if (part->kind != ExpressionKind::Member) continue;
    const Structure& body = *part->operand(0).type->structure;
    qualifiers |= body.members[part->member].qualifiers.flags | body.qualifiers.flags;
  }
  return qualifiers;
}

Storage storage_of(const Expression& expression) {
  const Expression& object = outermost_object(expression);
  if (object.kind == ExpressionKind::Variable) return object.variable->storage();
  return object.kind == ExpressionKind::Member ? Storage::Buffer : Storage::Local;
}

}  // namespace sheen::glsl
