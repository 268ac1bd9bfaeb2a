#include "glsl/check/precision.h"

#include <algorithm>

#include "support/small_vector.h"

namespace sheen::glsl {
namespace {

// The operands whose precision decides that of the result.
std::span<Expression* const> precision_operands(const Expression& expression) {
  switch (expression.kind) {
    case ExpressionKind::Conditional: return expression.operands.subspan(1);
    case ExpressionKind::Sequence: return expression.operands.last(1);
    case ExpressionKind::Binary: {
      const bool is_shift =
          expression.operation == Operation::ShiftLeft || expression.operation == Operation::ShiftRight;
      return expression.operands.first(is_shift ? 1 : 2);
    }
    case ExpressionKind::Index:
    case ExpressionKind::Swizzle: return expression.operands.first(1);
    case ExpressionKind::Assign:
    case ExpressionKind::Step:
    case ExpressionKind::Unary:
    case ExpressionKind::Convert:
    case ExpressionKind::Construct:
    case ExpressionKind::NonUniform: return expression.operands;
    default: return {};
  }
}

bool lacks_precision(const Expression& expression) {
  return expression.precision == Precision::None && has_precision(expression.type);
}

}  // namespace

bool has_precision(const Type* type) {
  type = without_arrays(type);
  return type->is_basic() && (type->base == Base::Int || type->base == Base::Uint || type->base == Base::Float);
}

void push_precision(Expression& expression, Precision precision) {
  if (precision == Precision::None || !lacks_precision(expression)) return;
  SmallVector<Expression*> pending;
  pending.push_back(&expression);
  while (!pending.empty()) {
    Expression& next = *pending.back();
    pending.pop_back();
    next.precision = precision;
    for (Expression* operand : precision_operands(next)) {
      if (lacks_precision(*operand)) pending.push_back(operand);
    }
  }
}

void settle_precision(Expression& expression) {
  Precision highest = Precision::None;
  for (const Expression* operand : precision_operands(expression)) highest = std::max(highest, operand->precision);
  for (Expression* operand : precision_operands(expression)) push_precision(*operand, highest);
  if (has_precision(expression.type)) expression.precision = highest;
}

}  // namespace sheen::glsl
