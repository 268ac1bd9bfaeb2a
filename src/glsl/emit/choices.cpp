#include "glsl/emit/choices.h"

#include <algorithm>

#include "glsl/emit/emitter.h"
#include "glsl/emit/expressions.h"
#include "glsl/emit/operations.h"
#include "ir/constants.h"

namespace sheen::glsl {
namespace {

// Whether evaluating it where the source would not is harmless, and cheaper than a branch. It reads only the
// invocation's own variables, at constant indices.
bool is_trivial(const Expression& expression, int depth = 2) {
  if (expression.is_constant_expression()) return true;
  switch (expression.kind) {
    case ExpressionKind::Variable: {
      const Storage storage = expression.variable->storage();
      return storage == Storage::Local || storage == Storage::Global || is_parameter(storage);
    }
    case ExpressionKind::Swizzle: return is_trivial(expression.operand(0), depth);
    case ExpressionKind::Unary:
    case ExpressionKind::Binary:
      return depth > 0 && expression.type == bool_type() && expression.operand(0).type->is_scalar() &&
             std::ranges::all_of(expression.operands,
                                 [&](const Expression* operand) { return is_trivial(*operand, depth - 1); });
    default: return false;
  }
}

// An If whose arms give a value of this type, or none for void.
template <class IfTrue, class IfFalse>
Id emit_choice(Emitter& emitter, Id condition, const Expression& result, IfTrue if_true, IfFalse if_false) {
  Builder& builder = emitter.builder;
  const NestingLevel level(emitter);
  const Id after = builder.position();
  const Id choice = builder.make_if(condition);
  const size_t count = result.type->is_void() ? 0 : 1;
  const auto fill = [&](size_t arm, auto make_value) {
    builder.move_to(emitter.shader[choice].operand(arm));
    const Id value = make_value();
    builder.exit(choice, Ids(&value, count));
  };
  fill(1, if_true);
  fill(2, if_false);
  builder.move_to(after);
  return count == 0 ? Id{} : builder.param(ir_type(emitter, result.type), flags_of(result));
}

}  // namespace

Id emit_short_circuit(Emitter& emitter, const Expression& binary, Id left) {
  const auto right = [&] { return emit_value(emitter, binary.operand(1)); };
  const auto decided = [&] { return left; };
  if (is_trivial(binary.operand(1)))
    return emit_binary(emitter, binary.operation, {left, bool_type()}, {right(), bool_type()}, bool_type(),
                       flags_of(binary));
  return binary.operation == Operation::And ? emit_choice(emitter, left, binary, right, decided)
                                            : emit_choice(emitter, left, binary, decided, right);
}

Id emit_conditional(Emitter& emitter, const Expression& conditional) {
  const auto if_true = [&] { return emit_value(emitter, conditional.operand(1)); };
  const auto if_false = [&] { return emit_value(emitter, conditional.operand(2)); };
  if (conditional.operand(0).is_constant()) return conditional.operand(0).values->truth() ? if_true() : if_false();
  const Id condition = emit_value(emitter, conditional.operand(0));
  if (!conditional.type->is_scalar_or_vector() || !is_trivial(conditional.operand(1)) ||
      !is_trivial(conditional.operand(2)))
    return emit_choice(emitter, condition, conditional, if_true, if_false);
  const Id first = if_true();
  return emit_select(emitter, condition, first, if_false(), flags_of(conditional));
}

}  // namespace sheen::glsl
