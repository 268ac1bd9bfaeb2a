// The members and operators of ir::Value.
#include <algorithm>
#include <array>

#include "api/editing/emitter.h"
#include "ir/annotations.h"
#include "ir/constants.h"

namespace sheen::ir {
namespace {

// The op for each kind of operand.
struct OperatorRow {
  std::string_view sign;
  Op of_floats;
  Op of_signed;
  Op of_unsigned;
  Op of_booleans = Op::Invalid;
};

// In the order of Value::Operator.
constexpr OperatorRow operator_rows[] = {
    {"+", Op::FAdd, Op::IAdd, Op::IAdd},
    {"-", Op::FSub, Op::ISub, Op::ISub},
    {"*", Op::FMul, Op::IMul, Op::IMul},
    {"/", Op::FDiv, Op::SDiv, Op::UDiv},
    {"%", Op::FMod, Op::SMod, Op::UMod},
    {"&", Op::Invalid, Op::BitwiseAnd, Op::BitwiseAnd},
    {"|", Op::Invalid, Op::BitwiseOr, Op::BitwiseOr},
    {"^", Op::Invalid, Op::BitwiseXor, Op::BitwiseXor, Op::LogicalNotEqual},
    {"<<", Op::Invalid, Op::ShiftLeftLogical, Op::ShiftLeftLogical},
    {">>", Op::Invalid, Op::ShiftRightArithmetic, Op::ShiftRightLogical},
    {"==", Op::FOrdEqual, Op::IEqual, Op::IEqual, Op::LogicalEqual},
    {"!=", Op::FUnordNotEqual, Op::INotEqual, Op::INotEqual, Op::LogicalNotEqual},
    {"<", Op::FOrdLessThan, Op::SLessThan, Op::ULessThan},
    {"<=", Op::FOrdLessThanEqual, Op::SLessThanEqual, Op::ULessThanEqual},
    {">", Op::FOrdGreaterThan, Op::SGreaterThan, Op::UGreaterThan},
    {">=", Op::FOrdGreaterThanEqual, Op::SGreaterThanEqual, Op::UGreaterThanEqual},
    {"&&", Op::Invalid, Op::Invalid, Op::Invalid, Op::LogicalAnd},
    {"||", Op::Invalid, Op::Invalid, Op::Invalid, Op::LogicalOr},
};

Op op_for(const Emitter& out, const OperatorRow& row, Id type) {
  const Op op = is_float(out.shader, type)    ? row.of_floats
                : is_bool(out.shader, type)   ? row.of_booleans
                : is_signed(out.shader, type) ? row.of_signed
                                              : row.of_unsigned;
  if (op == Op::Invalid) out.reject(formatted("{} does not apply to {}", row.sign, out.name_of_type(type)));
  return op;
}

bool is_matrix(const Value& value) { return value.type().op() == Op::TypeMatrix; }

Id multiply_matrix(const Emitter& out, const Value& a, const Value& b) {
  Shader& shader = out.shader;
  const Value& other = is_matrix(a) ? b : a;
  if (!other.type().element_type()) {
    const Id matrix = out.read(is_matrix(a) ? a : b);
    const Id type = shader.type_of(matrix);
    return out.emit(Op::MatrixTimesScalar, type, {matrix, out.read_as(type_at(shader, type, {0, 0}), other)});
  }
  const Id left = out.read(a);
  const Id right = out.read(b);
  const Id part = element_type(shader, shader.type_of(left), 0);
  const uint32_t columns = element_count(shader, shader.type_of(right));
  if (!is_matrix(b)) return out.emit(Op::MatrixTimesVector, part, {left, right});
  if (is_matrix(a))
    return out.emit(Op::MatrixTimesMatrix, shader.intern(sheen::Op::TypeMatrix, {}, {part}, {columns}), {left, right});
  if (!is_vector(shader, shader.type_of(left))) out.reject("only a number, a vector or a matrix can multiply a matrix");
  return out.emit(Op::VectorTimesMatrix, vector_type(shader, part, columns), {left, right});
}

// It keeps its own sign and at least 32 bits.
Id number_to_shift(const Emitter& out, const Value& number, Id amount_type) {
  Shader& shader = out.shader;
  if (!is_int(shader, amount_type)) out.reject(formatted("cannot shift by {}", out.name_of_type(amount_type)));
  const Id own = out.literal_type(number);
  const Id scalar =
      is_int(shader, own) && bit_width(shader, amount_type) == 64 ? int_type(shader, 64, is_signed(shader, own)) : own;
  return out.number_as(vector_type(shader, scalar, lane_count(shader, amount_type)), number);
}

// The amount does not convert what is shifted.
Id shift(const Emitter& out, const OperatorRow& row, const Value& value, const Value& amount) {
  Id bits = out.read(amount);
  const Id shifted =
      Emitter::is_number(value) ? number_to_shift(out, value, out.shader.type_of(bits)) : out.read(value);
  const Id type = out.shader.type_of(shifted);
  if (is_scalar(out.shader, out.shader.type_of(bits))) bits = out.spread(bits, lane_count(out.shader, type));
  return out.emit(op_for(out, row, type), type, {shifted, bits});
}

Value unary(const Value& value, const OperatorRow& row) {
  return Emitter::run({value}, [&](const Emitter& out) {
    const Id operand = out.read_alike({value})[0];
    return out.emit(op_for(out, row, out.shader.type_of(operand)), out.shader.type_of(operand), {operand});
  });
}

// The chain that selects a run-time array from a storage buffer, if `pointer` is one.
Node array_selection(Node pointer) {
  while (pointer.op() == Op::CopyObject && pointer.operand(0).number() < pointer.number()) pointer = pointer.operand(0);
  const bool is_chain = pointer.op() == Op::AccessChain || pointer.op() == Op::InBoundsAccessChain;
  const bool is_member =
      is_chain && pointer.operand(1) && pointer.storage_class() != StorageClass::PhysicalStorageBuffer;
  return is_member ? pointer : Node();
}

}  // namespace

Node Value::type() const { return node_.pointee() ? node_.pointee() : node_.type(); }

Value Value::load() const {
  return node_.pointee() ? Emitter::run({*this}, [&](const Emitter& out) { return out.read(*this); }) : *this;
}

void Value::store(const Value& value) const {
  Emitter::run({*this, value}, [&](const Emitter& out) { out.store(out.require_pointer(*this), value); });
}

Value Value::operator[](const Value& index) const {
  return Emitter::run({*this, index}, [&](const Emitter& out) { return out.part(out.id_of(*this), out.read(index)); });
}

Value Value::member(std::string_view name) const {
  return Emitter::run({*this}, [&](const Emitter& out) {
    const Id whole = out.id_of(*this);
    for (uint32_t index = 0; type().op() == Op::TypeStruct && index < type().element_count(); ++index) {
      if (type().member_name(index) == name) return out.part(whole, uint_constant(out.shader, index));
    }
    out.reject(formatted("{} has no member '{}'", out.name_of_type(out.type_id(type())), name));
  });
}

Value Value::swizzle(std::string_view components) const {
  return Emitter::run({*this}, [&](const Emitter& out) {
    const Id vector = out.read(*this);
    const Id own = out.shader.type_of(vector);
    std::vector<uint32_t> lanes;
    for (const char letter : components) {
      const size_t at = std::string_view("xyzwrgbastpq").find(letter);
      if (at != std::string_view::npos && at % 4 < lane_count(out.shader, own))
        lanes.push_back(static_cast<uint32_t>(at % 4));
    }
    if (!is_vector(out.shader, own) || lanes.size() != components.size() || lanes.empty() || lanes.size() > 4)
      out.reject(formatted("{} has no components '{}'", out.name_of_type(own), components));
    const Id result = vector_type(out.shader, scalar_type(out.shader, own), static_cast<uint32_t>(lanes.size()));
    return lanes.size() == 1 ? out.emit(Op::CompositeExtract, result, {vector}, lanes)
                             : out.emit(Op::VectorShuffle, result, {vector, vector}, lanes);
  });
}

bool Value::has_length() const {
  const Op op = type().op();
  return op == Op::TypeArray || op == Op::TypeVector || op == Op::TypeMatrix ||
         (op == Op::TypeRuntimeArray && array_selection(node_));
}

Value Value::length() const {
  return Emitter::run({*this}, [&](const Emitter& out) {
    Shader& shader = out.shader;
    out.id_of(*this);
    if (!has_length()) out.reject(formatted("this {} has no length", out.name_of_type(out.type_id(type()))));
    if (const uint32_t count = type().element_count()) return uint_constant(shader, count);
    if (type().op() == Op::TypeArray) return out.convert(word_type(shader), out.id_of(type().operand(1)));
    const std::vector<Node> chain = array_selection(node_).operands();
    Id block = out.id_of(chain.front());
    for (size_t index = 1; index + 1 < chain.size(); ++index) block = out.part(block, out.id_of(chain[index]));
    return out.emit(Op::ArrayLength, word_type(shader), {block},
                    {static_cast<uint32_t>(chain.back().constant().value_or(0))});
  });
}

Value Value::combine(Operator which, const Value& a, const Value& b) {
  return Emitter::run({a, b}, [&](const Emitter& out) {
    Shader& shader = out.shader;
    const OperatorRow& row = operator_rows[static_cast<size_t>(which)];
    if (which == Operator::Multiply && (is_matrix(a) || is_matrix(b))) return multiply_matrix(out, a, b);
    if (which == Operator::ShiftLeft || which == Operator::ShiftRight) return shift(out, row, a, b);
    const std::vector<Id> operands = out.read_alike({a, b});
    const Id type = shader.type_of(operands[0]);
    const uint32_t lanes = lane_count(shader, type);
    const Id result = which >= Operator::Equal ? vector_type(shader, bool_type(shader), lanes) : type;
    const Id made = out.emit(op_for(out, row, type), result, operands);
    if (lanes == 1 || (which != Operator::Equal && which != Operator::Unequal)) return made;
    return out.emit(which == Operator::Equal ? Op::All : Op::Any, bool_type(shader), {made});
  });
}

Value Value::operator-() const { return unary(*this, {"-", Op::FNegate, Op::SNegate, Op::SNegate}); }
Value Value::operator~() const { return unary(*this, {"~", Op::Invalid, Op::Not, Op::Not}); }
Value Value::operator!() const { return unary(*this, {"!", Op::Invalid, Op::Invalid, Op::Invalid, Op::LogicalNot}); }

}  // namespace sheen::ir
