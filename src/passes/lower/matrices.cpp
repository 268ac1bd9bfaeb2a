// Turns arithmetic on matrices into arithmetic on their columns.
#include <bit>

#include "passes/edit/math.h"
#include "passes/lower/lowerings.h"

namespace sheen {
namespace {

uint32_t count_of(const Math& math, Id composite) { return element_count(math.shader(), math.type_of(composite)); }

// The columns of a matrix, each extracted once.
SmallVector<Id> columns_of(Math& math, Id matrix) {
  SmallVector<Id> columns;
  for (uint32_t index = 0; index < count_of(math, matrix); ++index) columns.push_back(math.element(matrix, index));
  return columns;
}

Id weighted_sum(Math& math, Ids columns, Id weights) {
  Id sum;
  for (uint32_t index = 0; index < columns.size(); ++index) {
    const Id term = math(Op::VectorTimesScalar, {columns[index], math.element(weights, index)});
    sum = sum ? math(Op::FAdd, {sum, term}) : term;
  }
  return sum;
}

// The determinants of parts of a square matrix, each computed once. Rows and columns are sets of bits.
class Minors {
 public:
  Minors(Math& math, Id matrix) : math_(math), columns_(columns_of(math, matrix)) {}

  uint32_t all() const { return (1U << columns_.size()) - 1; }

  // It recurses at most four deep.
  Id of(uint32_t rows, uint32_t columns) {
    Id& minor = known_[rows][columns];
    if (minor) return minor;
    const auto row = static_cast<uint32_t>(std::countr_zero(rows));
    if (std::has_single_bit(rows)) return minor = math_.element(columns_[std::countr_zero(columns)], row);
    bool adds = true;
    for (uint32_t left = columns; left != 0; left &= left - 1, adds = !adds) {
      const uint32_t column = left & (0 - left);
      const Id term = math_(Op::FMul, {of(1U << row, column), of(rows ^ 1U << row, columns ^ column)});
      minor = minor ? math_(adds ? Op::FAdd : Op::FSub, {minor, term}) : term;
    }
    return minor;
  }

 private:
  Math& math_;
  SmallVector<Id> columns_;
  Id known_[16][16];
};

Id inverse(Math& math, Id matrix) {
  Minors minors(math, matrix);
  const Id determinant = minors.of(minors.all(), minors.all());
  const Id scale = math(Op::FDiv, {math.real(determinant, 1), determinant});
  const Id scales[] = {scale, math(Op::FNegate, {scale})};
  const Id type = math.type_of(matrix);
  return math.tabulate(type, [&](uint32_t column) {
    return math.tabulate(element_type(math.shader(), type, 0), [&](uint32_t row) {
      return math(Op::FMul,
                  {minors.of(minors.all() ^ 1U << column, minors.all() ^ 1U << row), scales[(row + column) % 2]});
    });
  });
}

Id converted_matrix(Math& math, Id matrix, Id type) {
  const Id column = element_type(math.shader(), type, 0);
  return math.tabulate(type,
                       [&](uint32_t index) { return math.typed(Op::FConvert, column, {math.element(matrix, index)}); });
}

// The differences of products would leave 16-bit floats with too few digits.
Id precise_inverse(Math& math, Id matrix) {
  Shader& shader = math.shader();
  const Id type = math.type_of(matrix);
  if (!shader.contents(type).any(Content::Float16)) return inverse(math, matrix);
  const uint32_t size = element_count(shader, type);
  const Id wide = shader.intern(Op::TypeMatrix, {}, {vector_type(shader, float_type(shader, 32), size)}, {size});
  return converted_matrix(math, inverse(math, converted_matrix(math, matrix, wide)), type);
}

Id lower_matrix_op(Math& math, const Inst& inst) {
  const bool is_product = inst.op == Op::MatrixTimesScalar || in_family(inst.op, Family::MatrixProduct);
  if (!is_product && inst.op != Op::Transpose && inst.op != Op::Determinant && inst.op != Op::MatrixInverse) return {};
  const Id left = inst.operand(0);
  const Id right = inst.operands().back();
  if (math.shader().contents(math.type_of(left)).any(Content::Exotic)) return {};
  if (inst.op == Op::MatrixInverse) return precise_inverse(math, left);
  if (inst.op == Op::Determinant) {
    Minors minors(math, left);
    return minors.of(minors.all(), minors.all());
  }
  if (inst.op == Op::VectorTimesMatrix)
    return math.tabulate(inst.type, [&](uint32_t lane) { return math(Op::Dot, {left, math.element(right, lane)}); });
  if (inst.op == Op::OuterProduct) {
    return math.tabulate(
        inst.type, [&](uint32_t column) { return math(Op::VectorTimesScalar, {left, math.element(right, column)}); });
  }
  const SmallVector<Id> columns = columns_of(math, left);
  if (inst.op == Op::MatrixTimesVector) return weighted_sum(math, columns, right);
  return math.tabulate(inst.type, [&](uint32_t column) {
    if (inst.op == Op::MatrixTimesScalar) return math(Op::VectorTimesScalar, {columns[column], right});
    if (inst.op == Op::MatrixTimesMatrix) return weighted_sum(math, columns, math.element(right, column));
    return math.tabulate(element_type(math.shader(), inst.type, 0),
                         [&](uint32_t row) { return math.element(columns[row], column); });
  });
}

}  // namespace

bool lower_matrices(PassContext& context, Id function) {
  return rewrite_instructions(context.shader, function, lower_matrix_op);
}

}  // namespace sheen
