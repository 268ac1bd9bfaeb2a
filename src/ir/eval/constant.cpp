#include "ir/eval/constant.h"

#include <algorithm>

#include "ir/constants.h"
#include "ir/types.h"
#include "support/small_vector.h"

namespace sheen {
namespace {

std::span<const uint64_t> lanes_of(const Value& value) { return std::span(value.lanes).first(value.shape.size()); }

// Reads a scalar or vector into lanes that start as zero.
bool read_column(const Shader& shader, Id constant, uint64_t* lanes) {
  const Inst& inst = shader[constant];
  for (const Id lane : inst.op == Op::ConstantComposite ? inst.operands() : std::span<const Id>(&constant, 1)) {
    const std::optional<uint64_t> bits = scalar_bits(shader, lane);
    if (!bits && !is_undef(shader, lane) && shader.op(lane) != Op::ConstantNull) return false;
    *lanes++ = bits.value_or(0);
  }
  return true;
}

Id make_column(Shader& shader, Id type, const uint64_t* lanes) {
  if (!is_vector(shader, type)) return constant_of(shader, type, *lanes);
  SmallVector<Id> elements;
  for (uint32_t lane = 0; lane < lane_count(shader, type); ++lane)
    elements.push_back(constant_of(shader, scalar_type(shader, type), lanes[lane]));
  return composite_constant(shader, type, elements);
}

bool has_columns(const Shader& shader, Id type) {
  return shader.op(type) == Op::TypeMatrix || shader.op(type) == Op::TypeStruct;
}

// A device may flush a denormal, and picks the bits of a NaN.
bool has_unportable_float(const Value& value) {
  const uint32_t width = value.shape.width;
  return value.shape.is_float && std::ranges::any_of(lanes_of(value), [&](uint64_t bits) {
           return is_nan(bits, width) || is_denormal(bits, width);
         });
}

bool has_negative_zero(const Value& value) {
  return std::ranges::count(lanes_of(value), sign_bit(value.shape.width)) != 0;
}

// Whether devices agree on the op's result, or would if they rounded correctly.
bool has_one_answer(Op op, std::span<const Value> operands, const Value& result) {
  static constexpr Op exact[] = {Op::FNegate, Op::FAbs, Op::FAdd,         Op::FSub,
                                 Op::FMul,    Op::FDiv, Op::OuterProduct, Op::Step};
  if (is_comparison(op) || std::ranges::count(exact, op) != 0) return true;
  if (op == Op::FSign || in_family(op, Family::FloatMinMax)) return std::ranges::none_of(operands, has_negative_zero);
  if (op == Op::FConvert) {
    // Many devices truncate to 16 bits.
    const std::optional<Value> back = evaluate(op, operands[0].shape, {&result, 1});
    return result.shape.width > 16 || (back && back->lanes == operands[0].lanes);
  }
  return op != Op::Round &&
         in_family(op, Family::FloatTest | Family::Logic | Family::Scaling | Family::Conversion | Family::Rounding);
}

bool flags_allow(Flags flags, Op op, std::span<const Value> operands, const Value& result) {
  const bool only_moves_bits = op == Op::Bitcast || op == Op::Select || op == Op::Transpose;
  if (only_moves_bits || (!result.shape.is_float && !operands[0].shape.is_float)) return true;
  if (flags.any(Flag::FloatMode)) return false;
  if (!flags.any(keep_rounding)) return true;
  return has_one_answer(op, operands, result) && !has_unportable_float(result) &&
         std::ranges::none_of(operands, has_unportable_float);
}

}  // namespace

std::optional<Shape> shape_of(const Shader& shader, Id type) {
  const bool split = has_columns(shader, type);
  const uint32_t columns = split ? element_count(shader, type) : 1;
  if (columns == 0 || shader.contents(type).any(Content::Exotic)) return std::nullopt;
  const Id column = split ? shader[type].operand(0) : type;
  const uint32_t rows = lane_count(shader, column);
  if (!is_scalar(shader, scalar_type(shader, column)) || rows > Value::capacity / columns) return std::nullopt;
  const uint32_t width = bit_width(shader, column);
  if (width > 64 || !std::has_single_bit(width)) return std::nullopt;
  return Shape{is_float(shader, column), static_cast<uint8_t>(width), static_cast<uint8_t>(rows),
               static_cast<uint8_t>(columns)};
}

std::optional<Value> constant_value(const Shader& shader, Id constant) {
  const Inst& inst = shader[constant];
  if (!inst.has(Trait::Constant) || shader.op(inst.type) == Op::TypeStruct) return std::nullopt;
  const std::optional<Shape> shape = shape_of(shader, inst.type);
  if (!shape) return std::nullopt;
  Value value{*shape};
  const bool split = shape->columns > 1 && inst.op == Op::ConstantComposite;
  for (size_t column = 0; column < (split ? shape->columns : 1U); ++column) {
    if (!read_column(shader, split ? inst.operand(column) : constant, &value.lanes[column * shape->rows]))
      return std::nullopt;
  }
  return value;
}

Id make_constant(Shader& shader, Id type, const Value& value) {
  if (!has_columns(shader, type)) return make_column(shader, type, value.lanes.data());
  SmallVector<Id> columns;
  for (uint32_t column = 0; column < value.shape.columns; ++column) {
    const uint64_t* lanes = &value.lanes[size_t{column} * value.shape.rows];
    columns.push_back(make_column(shader, element_type(shader, type, column), lanes));
  }
  return composite_constant(shader, type, columns);
}

Id evaluate_constant(Shader& shader, Op op, Id type, Ids constant_operands, Flags flags) {
  if (!is_arithmetic(op)) return {};
  const std::optional<Shape> shape = shape_of(shader, type);
  if (!shape || !type_allows(shader, type, TypeUse::Constant)) return {};
  if (op == Op::Select && shader.op(type) == Op::TypeStruct) return {};
  SmallVector<Value, 4> operands;
  for (const Id operand : constant_operands) {
    const std::optional<Value> value = constant_value(shader, operand);
    if (!value) return {};
    operands.push_back(*value);
  }
  const std::optional<Value> result = evaluate(op, *shape, operands);
  return result && flags_allow(flags, op, operands, *result) ? make_constant(shader, type, *result) : Id{};
}

}  // namespace sheen
