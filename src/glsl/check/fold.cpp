#include "glsl/check/fold.h"

#include <algorithm>

#include "glsl/check/checker.h"
#include "glsl/check/fold_operators.h"
#include "glsl/check/nodes.h"
#include "glsl/limits.h"
#include "support/small_vector.h"

namespace sheen::glsl {
namespace {

using ConstantOperands = std::span<Expression* const>;

// A choice among this many elements by a specialisation constant is written as a chain of selections.
constexpr uint32_t most_selected_elements = 256;

void fold_basic_constructor(const Type* type, ConstantOperands arguments, Component* out) {
  const Type* first = arguments[0]->type;
  const auto take = [&](const Expression& from, size_t index) {
    return converted(from.values[index], from.type->base, type->base);
  };
  if (type->is_matrix() && arguments.size() == 1 && (first->is_scalar() || first->is_matrix())) {
    for (uint32_t column = 0; column < type->columns; ++column) {
      for (uint32_t row = 0; row < type->rows; ++row) {
        const bool is_given = first->is_matrix() ? column < first->columns && row < first->rows : row == column;
        *out++ = is_given ? take(*arguments[0], first->is_matrix() ? column * first->rows + row : 0)
                          : Component::of_real(row == column ? 1 : 0);
      }
    }
  } else if (arguments.size() == 1 && first->is_scalar()) {
    std::fill_n(out, type->components, take(*arguments[0], 0));
  } else {
    const Component* end = out + type->components;
    for (const Expression* argument : arguments) {
      for (size_t index = 0; index < argument->type->components && out != end; ++index) *out++ = take(*argument, index);
    }
  }
}

// Among a reference, a uint64_t and a uvec2.
void fold_address(const Expression& from, const Type* to, Component* out) {
  const uint64_t address = from.values[0].bits | (from.type->is_vector() ? from.values[1].bits << 32 : 0);
  out[0] = to->is_vector() ? wrapped(address, Base::Uint) : Component{address};
  if (to->is_vector()) out[1] = {address >> 32};
}

// Those that are a run of an operand's components. Null for the rest.
const Component* fold_selection(const Expression& node, ConstantOperands operands) {
  const Expression& first = *operands[0];
  switch (node.kind) {
    case ExpressionKind::Conditional: return operands[first.values->truth() ? 1 : 2]->values;
    case ExpressionKind::Index: {
      // Only a default value can be out of range here, and the specialised one may be right.
      const uint64_t index = operands[1]->values->bits;
      const uint32_t size = node.type->components;
      return first.values + (index < first.type->components / std::max(size, 1U) ? index * size : 0);
    }
    case ExpressionKind::Member: return first.values + first.type->members()[node.member].first_component;
    default: return nullptr;
  }
}

const Component* fold_components(Checker& checker, const Expression& node, ConstantOperands operands) {
  if (const Component* selected = fold_selection(node, operands)) return selected;
  const Type* type = node.type;
  // A comparison makes one bool, but reads the whole of its operands.
  const Type* whole = node.kind == ExpressionKind::Binary ? operands[0]->type : type;
  if ((!type->is_basic() || !whole->is_basic()) &&
      (checker.code.constant_components += std::max(type->components, whole->components)) > limits::constant_components)
    checker.messages.fatal(node.location, "constant arrays and structs hold more than the limit of {} components",
                           limits::constant_components);
  auto* const result = checker.arena.allocate<Component>(type->components);
  const Expression& first = *operands[0];
  switch (node.kind) {
    case ExpressionKind::Swizzle:
      for (uint32_t lane = 0; lane < type->rows; ++lane) result[lane] = first.values[node.lanes[lane]];
      break;
    case ExpressionKind::Unary: fold_unary(node.operation, first, result); break;
    case ExpressionKind::Binary: fold_binary(node.operation, first, *operands[1], type, result); break;
    default:
      if (type->is_reference() || first.type->is_reference()) {
        fold_address(first, type, result);
      } else if (type->is_numeric()) {
        fold_basic_constructor(type, operands, result);
      } else {
        for (Component* out = result; const Expression* part : operands)
          out = std::ranges::copy(part->components(), out).out;
      }
  }
  return result;
}

// A constant reference is its address. It can be converted and chosen, but is no part of other constants.
bool can_be_constant(const Expression& node, Known known) {
  const Type* first = node.operand(0).type;
  if (node.type->is_reference() || first->is_reference()) {
    return known == Known::Now && (node.kind == ExpressionKind::Convert || node.kind == ExpressionKind::Conditional ||
                                   node.kind == ExpressionKind::Binary);
  }
  return !node.type->holds.any(Holds::Opaque | Holds::Reference | Holds::CooperativeMatrix | Holds::SpecializedSize |
                               Holds::SpecializedLanes);
}

bool converts_at_specialization(Base from, Base to) { return is_floating(from) == is_floating(to); }

// What OpSpecConstantOp and OpSpecConstantComposite allow in a shader: no arithmetic on floats.
bool can_specialize(const Checker& checker, const Expression& node) {
  const Type* first = node.operand(0).type;
  if (first->is_long_vector() || node.type->is_long_vector()) return false;
  switch (node.kind) {
    case ExpressionKind::Member:
    case ExpressionKind::Swizzle: return true;
    case ExpressionKind::Index:
      // In a function, an ordinary access is shorter.
      return node.operand(1).is_constant() || (checker.code.function == nullptr && node.type->is_scalar_or_vector() &&
                                               first->components / node.type->components <= most_selected_elements);
    case ExpressionKind::Unary: return node.operation == Operation::None || !is_floating(first->base);
    case ExpressionKind::Binary: return first->is_scalar_or_vector() && !is_floating(first->base);
    case ExpressionKind::Conditional: return node.type->is_scalar_or_vector();
    default:
      return !node.type->is_basic() || std::ranges::all_of(node.operands, [&](const Expression* argument) {
        return argument->is_constant() || converts_at_specialization(argument->type->base, node.type->base);
      });
  }
}

}  // namespace

const Expression* find_undefined_part(Checker& checker, const Expression& node, bool is_undefined_itself) {
  if (is_undefined_itself) return checker.make(node);
  // These may not evaluate all their operands.
  if (node.kind == ExpressionKind::Conditional)
    return node.operand(node.operand(0).values->truth() ? 1 : 2).undefined_part;
  if (node.operation == Operation::And || node.operation == Operation::Or) return node.operand(0).undefined_part;
  for (const Expression* operand : node.operands) {
    if (operand->undefined_part != nullptr) return operand->undefined_part;
  }
  return nullptr;
}

Expression* fold(Checker& checker, Expression* node) {
  Known known = Known::Now;
  for (const Expression* operand : node->operands) known = std::min(known, operand->known);
  if (known == Known::AtRunTime || !can_be_constant(*node, known)) return node;
  if (known == Known::Now) {
    if (checker.compilation.extras.switches.for_lint) {
      const bool is_binary = node->kind == ExpressionKind::Binary;
      node->undefined_part = find_undefined_part(
          checker, *node, is_binary && is_undefined(node->operation, node->operand(0), node->operand(1)));
    }
    node->values = fold_components(checker, *node, node->operands);
    node->kind = ExpressionKind::Constant;
    node->operation = Operation::None;
    node->operands = {};
    node->known = known;
  } else if (can_specialize(checker, *node)) {
    SmallVector<Expression*> defaults;
    for (Expression* operand : node->operands) defaults.push_back(with_default_values(checker, operand));
    node->with_defaults =
        make_constant_view(checker, node->location, node->type, fold_components(checker, *node, defaults));
    node->known = known;
  }
  return node;
}

}  // namespace sheen::glsl
