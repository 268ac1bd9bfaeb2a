#include "glsl/check/fold_operators.h"

#include <algorithm>

#include "ir/eval/lane.h"
#include "support/bits.h"

namespace sheen::glsl {
namespace {

// `type` says which components are floats, for which equal bits are not the same as equal values.
bool constants_equal(const Type* type, const Component* left, const Component* right) {
  if (type->is_numeric()) {
    for (uint32_t index = 0; index < type->components; ++index) {
      if (is_floating(type->base) ? left[index].real() != right[index].real() : left[index].bits != right[index].bits)
        return false;
    }
    return true;
  }
  const size_t count = type->is_array() ? type->length.value : type->members().size();
  for (size_t index = 0, offset = 0; index < count; ++index) {
    const Type* part = type->is_array() ? type->element : type->members()[index].type;
    if (!constants_equal(part, left + offset, right + offset)) return false;
    offset += part->components;
  }
  return true;
}

template <class Number>
Component fold_comparison(Operation operation, Number left, Number right) {
  switch (operation) {
    case Operation::Less: return Component::of_bool(left < right);
    case Operation::LessEqual: return Component::of_bool(left <= right);
    case Operation::Greater: return Component::of_bool(left > right);
    default: return Component::of_bool(left >= right);
  }
}

Component fold_reals(Operation operation, double left, double right) {
  switch (operation) {
    case Operation::Add: return Component::of_real(with_plain_nan(left + right));
    case Operation::Subtract: return Component::of_real(with_plain_nan(left - right));
    case Operation::Multiply: return Component::of_real(with_plain_nan(left * right));
    case Operation::Divide: return Component::of_real(with_plain_nan(left / right));
    default: return fold_comparison(operation, left, right);
  }
}

// Where GLSL leaves the result undefined, it is the one that glslang gives.
uint64_t fold_division(Operation operation, Component left, Component right, Base base) {
  const bool wants_rest = operation == Operation::Remainder;
  const bool is_signed = is_signed_integer(base);
  if (right.bits == 0) return wants_rest ? left.bits : low_mask(bit_width(base) - (is_signed ? 1 : 0));
  if (!is_signed) return wants_rest ? left.bits % right.bits : left.bits / right.bits;
  if (right.integer() == -1) return wants_rest ? 0 : 0 - left.bits;
  return static_cast<uint64_t>(wants_rest ? left.integer() % right.integer() : left.integer() / right.integer());
}

Component fold_integers(Operation operation, Component left, Component right, Base base) {
  const uint64_t shift = right.bits & (bit_width(base) == 64 ? 63 : 31);
  const bool is_signed = is_signed_integer(base);
  switch (operation) {
    case Operation::Add: return wrapped(left.bits + right.bits, base);
    case Operation::Subtract: return wrapped(left.bits - right.bits, base);
    case Operation::Multiply: return wrapped(left.bits * right.bits, base);
    case Operation::Divide:
    case Operation::Remainder: return wrapped(fold_division(operation, left, right, base), base);
    case Operation::ShiftLeft: return wrapped(left.bits << shift, base);
    case Operation::ShiftRight:
      return is_signed ? Component::of_integer(left.integer() >> shift) : Component{left.bits >> shift};
    case Operation::And:
    case Operation::BitAnd: return {left.bits & right.bits};
    case Operation::Or:
    case Operation::BitOr: return {left.bits | right.bits};
    case Operation::Xor:
    case Operation::BitXor: return {left.bits ^ right.bits};
    default:
      return is_signed ? fold_comparison(operation, left.integer(), right.integer())
                       : fold_comparison(operation, left.bits, right.bits);
  }
}

// A vector is a row on the left, and a column on the right.
void fold_matrix_product(const Expression& left, const Expression& right, Component* result) {
  const uint32_t rows = left.type->is_vector() ? 1 : left.type->rows;
  const uint32_t terms = right.type->rows;
  for (uint32_t column = 0; column < right.type->columns; ++column) {
    for (uint32_t row = 0; row < rows; ++row) {
      double sum = 0;
      for (uint32_t term = 0; term < terms; ++term)
        sum += left.values[term * rows + row].real() * right.values[column * terms + term].real();
      *result++ = Component::of_real(with_plain_nan(sum));
    }
  }
}

}  // namespace

void fold_unary(Operation operation, const Expression& operand, Component* result) {
  const Base base = operand.type->base;
  for (const Component value : operand.components()) {
    switch (operation) {
      case Operation::Negate:
        *result++ = is_floating(base) ? Component::of_real(-value.real()) : wrapped(0 - value.bits, base);
        break;
      case Operation::Not: *result++ = Component::of_bool(!value.truth()); break;
      case Operation::Complement: *result++ = wrapped(~value.bits, base); break;
      default: *result++ = value;
    }
  }
}

bool is_undefined(Operation operation, const Expression& left, const Expression& right) {
  const bool divides = operation == Operation::Divide || operation == Operation::Remainder;
  const bool shifts = operation == Operation::ShiftLeft || operation == Operation::ShiftRight;
  if (!divides && !shifts) return false;
  if (is_floating(left.type->base)) {
    const double dividend = left.values->real();
    const bool spells_special_value = right.is_literal && (dividend == 0 || dividend == 1 || dividend == -1);
    return !spells_special_value &&
           std::ranges::any_of(right.components(), [](Component part) { return part.real() == 0; });
  }
  return std::ranges::any_of(right.components(), [&](Component part) {
    return divides ? part.bits == 0 : part.bits >= bit_width(left.type->base);
  });
}

void fold_binary(Operation operation, const Expression& left, const Expression& right, const Type* type,
                 Component* result) {
  if (operation == Operation::Equal || operation == Operation::NotEqual) {
    *result =
        Component::of_bool(constants_equal(left.type, left.values, right.values) == (operation == Operation::Equal));
  } else if (is_matrix_product(operation, left.type, right.type)) {
    fold_matrix_product(left, right, result);
  } else {
    const Base base = type->is_reference() ? Base::Uint64 : left.type->base;
    for (uint32_t index = 0; index < type->components; ++index) {
      const Component first = left.values[left.type->is_scalar() ? 0 : index];
      const Component second = right.values[right.type->is_scalar() ? 0 : index];
      result[index] = is_floating(base) ? fold_reals(operation, first.real(), second.real())
                                        : fold_integers(operation, first, second, base);
    }
  }
}

}  // namespace sheen::glsl
