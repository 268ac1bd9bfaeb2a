#include "glsl/check/references.h"

#include "glsl/check/block_layout.h"
#include "glsl/check/checker.h"
#include "glsl/check/conversions.h"
#include "glsl/check/fold.h"
#include "glsl/check/nodes.h"

namespace sheen::glsl {
namespace {

Expression* make_address_operator(Checker& checker, Location location, Operation operation, const Type* type,
                                  Expression* left, Expression* right) {
  if (left->is_error() || right->is_error()) return make_error(checker, location);
  Expression* node = make_expression(checker, ExpressionKind::Binary, location, type, {left, right});
  node->operation = operation;
  return fold(checker, node);
}

Expression* check_stride(Checker& checker, Location location, const Type* reference, Base base) {
  if (!checker.dialect.require(location, {Extension::EXT_buffer_reference2}, "arithmetic on a buffer reference"))
    return make_error(checker, location);
  if (const uint32_t size = referent_size(reference); size != 0)
    return make_constant(checker, location, basic_type(base), {Component{size}});
  checker.messages.error(location, "'{}' allows no arithmetic: its block has no fixed size",
                         type_name(checker.names, reference));
  return make_error(checker, location);
}

Expression* signed_address(Checker& checker, Expression* reference) {
  Expression* address =
      make_expression(checker, ExpressionKind::Convert, reference->location, basic_type(Base::Uint64), {reference});
  return convert_components(checker, address, Base::Int64);
}

}  // namespace

bool is_reference_offset(Operation operation, const Type* count) {
  return (operation == Operation::Add || operation == Operation::Subtract) && count->is_scalar() &&
         is_integer(count->base);
}

Expression* check_reference_offset(Checker& checker, Location location, const Type* reference, Expression* count) {
  return make_address_operator(checker, location, Operation::Multiply, basic_type(Base::Uint64),
                               convert_components(checker, count, Base::Uint64),
                               check_stride(checker, location, reference, Base::Uint64));
}

Expression* check_reference_arithmetic(Checker& checker, Location location, Operation operation, Expression* left,
                                       Expression* right) {
  if (left->type->is_reference() && is_reference_offset(operation, right->type)) {
    return make_address_operator(checker, location, operation, left->type, left,
                                 check_reference_offset(checker, location, left->type, right));
  }
  if (operation == Operation::Add && is_reference_offset(operation, left->type)) {
    return make_address_operator(checker, location, operation, right->type,
                                 check_reference_offset(checker, location, right->type, left), right);
  }
  if (operation != Operation::Subtract || left->type != right->type) return nullptr;
  const Type* type = basic_type(Base::Int64);
  Expression* bytes = make_address_operator(checker, location, operation, type, signed_address(checker, left),
                                            signed_address(checker, right));
  return make_address_operator(checker, location, Operation::Divide, type, bytes,
                               check_stride(checker, location, left->type, Base::Int64));
}

}  // namespace sheen::glsl
