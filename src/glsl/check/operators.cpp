#include "glsl/check/operators.h"

#include "glsl/check/access.h"
#include "glsl/check/checker.h"
#include "glsl/check/conversions.h"
#include "glsl/check/fold.h"
#include "glsl/check/fold_operators.h"
#include "glsl/check/nodes.h"
#include "glsl/check/precise.h"
#include "glsl/check/precision.h"
#include "glsl/check/references.h"

namespace sheen::glsl {
namespace {

Operation operation_of(syntax::Operator op) {
  using enum syntax::Operator;
  switch (op) {
    case Negate: return Operation::Negate;
    case LogicalNot: return Operation::Not;
    case BitNot: return Operation::Complement;
    case PreIncrement:
    case PostIncrement:
    case Add: return Operation::Add;
    case PreDecrement:
    case PostDecrement:
    case Subtract: return Operation::Subtract;
    case Multiply: return Operation::Multiply;
    case Divide: return Operation::Divide;
    case Modulo: return Operation::Remainder;
    case ShiftLeft: return Operation::ShiftLeft;
    case ShiftRight: return Operation::ShiftRight;
    case Less: return Operation::Less;
    case Greater: return Operation::Greater;
    case LessEqual: return Operation::LessEqual;
    case GreaterEqual: return Operation::GreaterEqual;
    case Equal: return Operation::Equal;
    case NotEqual: return Operation::NotEqual;
    case BitAnd: return Operation::BitAnd;
    case BitXor: return Operation::BitXor;
    case BitOr: return Operation::BitOr;
    case LogicalAnd: return Operation::And;
    case LogicalXor: return Operation::Xor;
    case LogicalOr: return Operation::Or;
    default: return Operation::None;
  }
}

// Bfloat16 and the 8-bit floats have no operators.
bool has_arithmetic(const Type* type) {
  return (type->is_numeric() || type->is_cooperative_matrix()) && type->base != Base::Bool &&
         type->base <= Base::Double;
}

bool has_bits(const Type* type) { return type->is_numeric() && is_integer(type->base); }

// The types that a binary operator gives its operands and its result. Without a result, `rule` is what they break.
struct OperatorTyping {
  const Type* result = nullptr;
  Base operands = Base::None;  // None if they stay as they are
  std::string_view rule;
};

OperatorTyping broken_rule(std::string_view rule) { return {.rule = rule}; }

OperatorTyping type_cooperative_arithmetic(Operation operation, const Type* left, const Type* right) {
  if (left == right) return {left};
  const Type* matrix = left->is_cooperative_matrix() ? left : right;
  const Type* other = matrix == left ? right : left;
  if (operation == Operation::Multiply && other == basic_type(matrix->base)) return {matrix};
  return broken_rule("a cooperative matrix combines with one of its own type, or is multiplied by its component type");
}

OperatorTyping type_shapes(Operation operation, const Type* left, const Type* right, Base base) {
  if (is_matrix_product(operation, left, right) && !left->is_long_vector() && !right->is_long_vector()) {
    if ((left->is_vector() ? left->rows : left->columns) != right->rows)
      return broken_rule("the left operand needs as many columns as the right one has rows");
    return {left->is_vector() ? basic_type(base, right->columns) : basic_type(base, left->rows, right->columns), base};
  }
  if (!left->is_scalar() && !right->is_scalar() && !have_same_shape(left, right))
    return broken_rule("the operands need the same size, unless one is a scalar");
  return {with_base(left->is_scalar() ? right : left, base), base};
}

OperatorTyping type_binary(const Checker& checker, Operation operation, const Type* left, const Type* right) {
  using enum Operation;
  const bool is_equality = operation == Equal || operation == NotEqual;
  if (operation >= And) {
    if (left == bool_type() && right == left) return {left};
    return broken_rule("each operand must be one 'bool'");
  }
  if (is_equality && left == right && !left->is_void() && left->kind != TypeKind::String) return {bool_type()};
  if (is_equality && (!left->is_numeric() || !have_same_shape(left, right)))
    return broken_rule("the operands need the same type");
  if (operation >= Remainder && operation <= BitXor && (!has_bits(left) || !has_bits(right)))
    return broken_rule(operation == Remainder ? "the operands must be integers; for floats, call 'mod'"
                                              : "the operands must be integers");
  if (!has_arithmetic(left) || !has_arithmetic(right)) return {};
  if (operation == ShiftLeft || operation == ShiftRight) {
    if (right->is_scalar() || have_same_shape(left, right)) return {left};
    return broken_rule("the right operand must be a scalar, or have the size of the left one");
  }
  const bool is_relation = operation >= Less && !is_equality;
  if (is_relation && (!left->is_scalar() || !right->is_scalar()))
    return broken_rule("it compares scalars; for vectors, call 'lessThan' and the like");
  if (left->is_cooperative_matrix() || right->is_cooperative_matrix())
    return is_equality ? OperatorTyping{} : type_cooperative_arithmetic(operation, left, right);
  const Base base = left->base == right->base ? left->base : common_base(checker, left->base, right->base);
  if (base == Base::None) return broken_rule("neither operand converts implicitly to the other's component type");
  return operation >= Less ? OperatorTyping{bool_type(), base} : type_shapes(operation, left, right, base);
}

Expression* refuse_operands(Checker& checker, Location location, std::string_view op, const Type* left,
                            const Type* right, std::string_view rule) {
  checker.messages.error(location, "'{}' cannot take '{}' and '{}'{}{}", op, type_name(checker.names, left),
                         type_name(checker.names, right), rule.empty() ? "" : ": ", rule);
  return make_error(checker, location);
}

bool allows_arithmetic(Checker& checker, const Type* type, Location location) {
  // A cooperative matrix of a narrow type brings its own arithmetic.
  return type->is_cooperative_matrix() ||
         require_arithmetic(checker, type, location, "arithmetic on an 8- or 16-bit type");
}

bool check_comparable(Checker& checker, const Type* type, Location location, std::string_view op) {
  if (type->holds.any(Holds::Reference | Holds::CooperativeMatrix) || type->kind == TypeKind::Spirv ||
      (type->is_numeric() && type->base > Base::Double)) {
    checker.messages.error(location, "'{}' cannot compare values of type '{}'", op, type_name(checker.names, type));
    return false;
  }
  return check_copyable(checker, type, location, op);
}

Expression* make_operator(Checker& checker, ExpressionKind kind, Operation operation, Location location,
                          const Type* type, ListView<Expression*> operands) {
  Expression* node = make_expression(checker, kind, location, type, operands);
  node->operation = operation;
  settle_precision(*node);
  if (kind != ExpressionKind::Assign && kind != ExpressionKind::Step) return fold(checker, node);
  node->has_effects = true;
  note_definition(checker, *operands[0], *node);
  return node;
}

Expression* check_compound_assignment(Checker& checker, Location location, syntax::Operator op, Expression* target,
                                      Expression* value) {
  const Operation operation = operation_of(op);
  const Type* type = target->type;
  if (type->is_reference() && is_reference_offset(operation, value->type)) {
    value = check_reference_offset(checker, location, type, value);
  } else {
    // Operands that no operator takes as they are may still convert to the target's component type.
    if (value->type->is_basic() && (type->is_cooperative_matrix() || value->type->base > Base::Double) &&
        converts_implicitly(checker, value->type->base, type->base))
      value = convert_components(checker, value, type->base);
    const OperatorTyping typing = type_binary(checker, operation, type, value->type);
    if (typing.result != type) {
      return refuse_operands(
          checker, location, formatted("{}=", spelling_of(op)), type, value->type,
          typing.result != nullptr ? "the result would not have the left operand's type" : typing.rule);
    }
    if (typing.operands != Base::None) value = convert_components(checker, value, typing.operands);
  }
  if (value->is_error()) return value;
  return make_operator(checker, ExpressionKind::Assign, operation, location, type, {target, value});
}

}  // namespace

bool check_copyable(Checker& checker, const Type* type, Location location, std::string_view op) {
  if (type->is_numeric()) return true;
  std::string_view reason;
  if (type->holds.any(Holds::SpecializedSize)) reason = "a specialisation constant gives its size";
  if (type->holds.any(Holds::Unsized)) reason = "it has no size";
  if (without_arrays(type)->is_block()) reason = "it is a block";
  if (type->holds.any(Holds::Opaque) || type->kind == TypeKind::String) reason = "it is opaque";
  if (reason.empty()) {
    return type->holds.any(Holds::CooperativeMatrix) ||
           require_arithmetic(checker, type, location, "copying an array or struct that holds an 8- or 16-bit type");
  }
  checker.messages.error(location, "'{}' cannot take a whole '{}': {}", op, type_name(checker.names, type), reason);
  return false;
}

Expression* require_condition(Checker& checker, Expression* condition) {
  const Type* type = condition->type;
  if (type == bool_type() || condition->is_error()) return condition;
  checker.messages.error(condition->location, "a condition must be one 'bool', and this has type '{}'",
                         type_name(checker.names, type));
  if (type->is_vector() && type->base == Base::Bool) checker.messages.note(Location{}, "call 'any' or 'all' on it");
  return make_error(checker, condition->location);
}

Expression* check_unary(Checker& checker, Location location, syntax::Operator op, Expression* operand) {
  if (operand->is_error()) return operand;
  const Type* type = operand->type;
  const Operation operation = operation_of(op);
  const bool fits = operation == Operation::Not          ? type == bool_type()
                    : operation == Operation::Complement ? has_bits(type)
                                                         : has_arithmetic(type);
  if (!fits) {
    checker.messages.error(location, "'{}' cannot take '{}'", spelling_of(op), type_name(checker.names, type));
    if (operation == Operation::Not && type->base == Base::Bool) checker.messages.note(Location{}, "call 'not' on it");
    return make_error(checker, location);
  }
  if (!allows_arithmetic(checker, type, location)) return make_error(checker, location);
  if (operation != Operation::Add && operation != Operation::Subtract)
    return make_operator(checker, ExpressionKind::Unary, operation, location, type, {operand});
  if (!check_writable(checker, *operand, operation == Operation::Add ? "increment" : "decrement"))
    return make_error(checker, location);
  Expression* step = make_operator(checker, ExpressionKind::Step, operation, location, type, {operand});
  step->is_postfix = op == syntax::Operator::PostIncrement || op == syntax::Operator::PostDecrement;
  return step;
}

Expression* check_binary(Checker& checker, Location location, syntax::Operator op, Expression* left,
                         Expression* right) {
  if (left->is_error() || right->is_error()) return make_error(checker, location);
  const Operation operation = operation_of(op);
  if (left->type->is_reference() || right->type->is_reference()) {
    if (Expression* result = check_reference_arithmetic(checker, location, operation, left, right)) return result;
  }
  const OperatorTyping typing = type_binary(checker, operation, left->type, right->type);
  if (typing.result != nullptr && (operation == Operation::Equal || operation == Operation::NotEqual) &&
      !check_comparable(checker, left->type, location, spelling_of(op)))
    return make_error(checker, location);
  if (!allows_arithmetic(checker, left->type, location) || !allows_arithmetic(checker, right->type, location))
    return make_error(checker, location);
  if (typing.result == nullptr)
    return refuse_operands(checker, location, spelling_of(op), left->type, right->type, typing.rule);
  if (typing.operands != Base::None) {
    left = convert_components(checker, left, typing.operands);
    right = convert_components(checker, right, typing.operands);
  }
  return make_operator(checker, ExpressionKind::Binary, operation, location, typing.result, {left, right});
}

Expression* check_assignment(Checker& checker, Location location, syntax::Operator op, Expression* target,
                             Expression* value) {
  if (!check_writable(checker, *target, "assign to") || value->is_error()) return make_error(checker, location);
  if (op != syntax::Operator::None) return check_compound_assignment(checker, location, op, target, value);
  if (!check_copyable(checker, target->type, location, "=")) return make_error(checker, location);
  value = convert(checker, value, target->type, location, "in this assignment");
  if (value->is_error()) return value;
  return make_operator(checker, ExpressionKind::Assign, Operation::None, location, target->type, {target, value});
}

Expression* check_conditional(Checker& checker, Location location, Expression* condition, Expression* if_true,
                              Expression* if_false) {
  condition = require_condition(checker, condition);
  if (condition->is_error() || if_true->is_error() || if_false->is_error()) return make_error(checker, location);
  if (!check_copyable(checker, if_true->type, location, "?:")) return make_error(checker, location);
  if (Expression* matched = try_convert(checker, if_false, if_true->type)) {
    if_false = matched;
  } else if ((matched = try_convert(checker, if_true, if_false->type)) != nullptr) {
    if_true = matched;
  } else {
    return refuse_operands(checker, location, "?:", if_true->type, if_false->type,
                           "neither converts implicitly to the other");
  }
  return make_operator(checker, ExpressionKind::Conditional, Operation::None, location, if_true->type,
                       {condition, if_true, if_false});
}

}  // namespace sheen::glsl
