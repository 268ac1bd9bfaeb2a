// Conversions, matrix arithmetic and ops with two results.
#include "ir/check/subject.h"

namespace sheen::check {
namespace {

void check_width_conversion(const Subject& subject) {
  const Numbers to = subject.numbers(subject.inst.type);
  const Numbers from = subject.numbers(subject.operand_type(0));
  const bool differs = subject.inst.op == Op::FConvert ? to.scalar != from.scalar : to.width != from.width;
  // A cooperative matrix may change its use instead.
  subject.require(differs || to.lanes == Numbers::matrix_lanes, "it must change the width");
}

void check_bitcast(const Subject& subject) {
  const Numbers to = subject.numbers(subject.inst.type);
  const Numbers from = subject.numbers(subject.operand_type(0));
  const bool to_pointer = is_pointer(subject.shader, to.scalar);
  const bool from_pointer = is_pointer(subject.shader, from.scalar);
  if (to_pointer || from_pointer) {
    subject.require((to_pointer || to.kind == Op::TypeInt) && (from_pointer || from.kind == Op::TypeInt),
                    "a pointer casts only to and from pointers and integers");
    return;
  }
  subject.require(to.width != 0 && from.width != 0, "it casts only numbers and pointers");
  subject.require((to.lanes == Numbers::matrix_lanes) == (from.lanes == Numbers::matrix_lanes),
                  "a cooperative matrix casts only to and from another");
  if (to.lanes_known() && from.lanes_known())
    subject.require(uint64_t{to.components()} * to.width == uint64_t{from.components()} * from.width,
                    "it must keep the size");
}

void check_select(const Subject& subject) {
  const Numbers condition = subject.numbers(subject.operand_type(0));
  if (condition.lanes != 1 && !condition.may_have_lanes(subject.numbers(subject.inst.type).lanes))
    subject.reject_operand(0, "a boolean, or one for each component of the result");
}

// A vector counts as one column.
struct Matrix {
  Id scalar;
  uint32_t rows;
  uint32_t columns;

  Matrix transposed() const { return {scalar, columns, rows}; }
  bool operator==(const Matrix&) const = default;
};

Matrix as_matrix(const Subject& subject, Id type) {
  const Inst& inst = subject.shader[type];
  const bool is_matrix = inst.op == Op::TypeMatrix;
  const Numbers column = subject.numbers(is_matrix ? inst.operand(0) : type);
  return {column.scalar, column.lanes, is_matrix ? inst.literal(0) : 1};
}

bool is_product(Matrix product, Matrix left, Matrix right) {
  return left.scalar == right.scalar && left.columns == right.rows &&
         product == Matrix{left.scalar, left.rows, right.columns};
}

bool matrix_shapes_fit(const Subject& subject) {
  const Matrix result = as_matrix(subject, subject.inst.type);
  const Matrix left = as_matrix(subject, subject.operand_type(0));
  const Matrix right = as_matrix(subject, subject.operand_type(subject.operand_count() - 1));
  switch (subject.inst.op) {
    case Op::MatrixTimesScalar:
      return (result.columns > 1 || result.rows == Numbers::matrix_lanes) && subject.operand_type(1) == result.scalar;
    case Op::VectorTimesMatrix: return is_product(result.transposed(), left.transposed(), right);
    case Op::OuterProduct: return is_product(result, left, right.transposed());
    case Op::Transpose: return result == left.transposed();
    case Op::Determinant:
    case Op::MatrixInverse: return left.rows == left.columns && result.scalar == left.scalar;
    default: return is_product(result, left, right);
  }
}

void check_result_pair(const Subject& subject) {
  const Inst& pair = subject.shader[subject.inst.type];
  if (pair.op != Op::TypeStruct || pair.operands().size() != 2)
    subject.reject_type("the result", subject.inst.type, "a struct of two members");
  subject.require_operand(0, pair.operand(0));
  if (subject.inst.op != Op::FrexpStruct) {
    subject.require_operand(0, pair.operand(1));
    return;
  }
  const Numbers exponent = subject.numbers(pair.operand(1));
  subject.require(exponent.kind == Op::TypeInt && exponent.may_have_lanes(subject.numbers(pair.operand(0)).lanes),
                  "the result must hold an integer exponent for each component");
}

}  // namespace

void check_arithmetic(const Subject& subject) {
  switch (subject.inst.op) {
    case Op::UConvert:
    case Op::SConvert:
    case Op::FConvert: check_width_conversion(subject); break;
    case Op::Bitcast: check_bitcast(subject); break;
    case Op::Select: check_select(subject); break;
    case Op::IAddCarry:
    case Op::ISubBorrow:
    case Op::UMulExtended:
    case Op::SMulExtended:
    case Op::ModfStruct:
    case Op::FrexpStruct: check_result_pair(subject); break;
    default: subject.require(matrix_shapes_fit(subject), "the rows, columns and component types do not fit"); break;
  }
}

}  // namespace sheen::check
