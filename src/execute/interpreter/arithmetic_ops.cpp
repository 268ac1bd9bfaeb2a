// The ops of the evaluator, which gives them the meaning that the constant folder uses.
#include "execute/interpreter/decoder.h"
#include "execute/interpreter/kernels.h"
#include "execute/interpreter/workgroup.h"
#include "ir/eval/constant.h"
#include "support/scramble.h"

namespace sheen::run::cpu {
namespace {

// The details of a step that needs whole vectors or matrices.
struct WholeValues {
  Shape result;
  std::array<Shape, 3> operands{};
  uint32_t operand_count = 0;
  uint8_t second_width = 0;  // of the second column, where a struct mixes types
  bool marks_undefined = false;
  bool rounds_within = false;  // a device may round each of the products that it sums
};

// The operand row that alone decides a row of the result, for ops that only rearrange bits.
Mask undefined_result_row(const Subgroup& group, const Step& step, uint32_t row, Mask in_any_operand) {
  const auto& details = step.get<WholeValues>();
  const uint32_t rows = details.result.rows;
  if (step.op == Op::Transpose) return group.undefined[step.in[0] + row % rows * details.result.columns + row / rows];
  if (step.op != Op::Bitcast) return in_any_operand;
  const uint32_t count = details.operands[0].size();
  return group.undefined_in(step.in[0] + row * count / step.rows, std::max(count / step.rows, 1U));
}

// Rounding a product is much like changing one of its factors.
void disturb(Value& value, uint64_t seed) {
  const uint32_t width = value.shape.width;
  for (uint32_t row = 0; row < value.shape.size(); ++row) {
    const uint64_t magnitude = magnitude_bits(value.lanes[row], width);
    if (magnitude > 2 && magnitude < infinity_bits(width) - 2) value.lanes[row] += scramble(seed + row) % 5 - 2;
  }
}

void run_whole_values(Subgroup& group, const Step& step) {
  const auto& details = step.get<WholeValues>();
  std::array<Value, 3> operands;
  Mask undefined = 0;
  for (uint32_t index = 0; index < details.operand_count; ++index) {
    operands[index].shape = details.operands[index];
    undefined |= group.undefined_in(step.in[index], details.operands[index].size());
  }
  for (const uint32_t lane : LanesOf{group.active}) {
    for (uint32_t index = 0; index < details.operand_count; ++index) {
      for (uint32_t row = 0; row < operands[index].shape.size(); ++row)
        operands[index].lanes[row] = group.row(step.in[index] + row)[lane];
    }
    if (details.rounds_within && group.workgroup->variation() != 0)
      disturb(operands[0], scramble(group.workgroup->variation() << 32 | step.source.index));
    const std::optional<Value> result = evaluate(step.op, details.result, {operands.data(), details.operand_count});
    if (!result && details.marks_undefined) undefined |= lane_bit(lane);
    for (uint32_t row = 0; row < step.rows; ++row) {
      const uint32_t width = row < details.result.rows ? details.result.width : details.second_width;
      group.row(step.result + row)[lane] = result ? result->lanes[row] & low_mask(width) : 0;
    }
  }
  for (uint32_t row = 0; row < step.rows; ++row)
    group.undefined[step.result + row] = undefined_result_row(group, step, row, undefined);
}

Shape shape_in_rows(const Decoder& decoder, Id type) {
  const TypeInfo& info = decoder.types[type];
  if (const std::optional<Shape> shape = shape_of(decoder.shader, type)) return *shape;
  if (info.rows > Value::capacity || info.width == 0) decoder.unsupported("this op on such long vectors");
  return {info.is_float, info.width, static_cast<uint8_t>(info.rows)};
}

WholeValues describe_operands(const Decoder& decoder, std::span<const Id> operands, Shape result) {
  WholeValues details{.result = result, .second_width = result.width};
  details.marks_undefined = decoder.program.options.undefined_results;
  for (const Id operand : operands)
    details.operands.at(details.operand_count++) = shape_in_rows(decoder, decoder.shader.type_of(operand));
  return details;
}

void decode_whole_values(Decoder& decoder, const Operation& operation) {
  WholeValues details = describe_operands(decoder, operation.operands, shape_in_rows(decoder, operation.type));
  const Op op = operation.op;
  const bool sums = in_family(op, Family::Geometry) && op != Op::Length && op != Op::Distance;
  details.rounds_within = sums && details.marks_undefined && !decoder.shader.is_global(operation.id) &&
                          !withheld_from(decoder, operation).all(keep_rounding);
  if (operation.op == Op::FrexpStruct)
    details.second_width = decoder.types[decoder.shader[operation.type].operand(1)].width;
  decoder.emit_simple(run_whole_values, operation, decoder.keep(details));
}

// Modf and Frexp return one half of what their Struct forms do, and store the other.
void decode_split(Decoder& decoder, const Operation& operation) {
  const Id stored = held_type(decoder.shader, operation.operands[1]);
  Shape shape = shape_in_rows(decoder, operation.type);
  shape.columns = 2;
  if (shape.size() > Value::capacity) decoder.unsupported("this op on such long vectors");
  WholeValues details = describe_operands(decoder, operation.operands.first(1), shape);
  details.second_width = decoder.types[stored].width;
  const Row result = decoder.place(operation.id, decoder.allocate(shape.size()));
  decoder.emit(run_whole_values, result, shape.size(), {decoder.row(operation.operands[0])}, decoder.keep(details)).op =
      operation.op == Op::Modf ? Op::ModfStruct : Op::FrexpStruct;
  emit_store(decoder, operation.operands[1], result + shape.rows, stored);
}

void decode_componentwise(Decoder& decoder, const Operation& operation) {
  const std::span<const Id> operands = operation.operands;
  const TypeInfo& first = decoder.type_of(operands[0]);
  Componentwise details{first.is_float, decoder.program.options.undefined_results, first.width,
                        decoder.type_of(operands[operands.size() > 1 ? 1 : 0]).width,
                        decoder.types[operation.type].width};
  for (size_t index = 0; index < operands.size(); ++index) {
    const uint32_t rows = decoder.rows_of(operands[index]);
    if (rows != 1 && rows != decoder.rows_of(operation.id)) fail("after specialisation, vectors differ in length");
    details.strides.at(index) = rows > 1 ? 1 : 0;
  }
  decoder.emit_simple(componentwise_action(operation.op, details), operation, decoder.keep(details));
}

}  // namespace

bool decode_arithmetic(Decoder& decoder, const Operation& operation) {
  const Op op = operation.op;
  if (op == Op::Modf || op == Op::Frexp) {
    decode_split(decoder, operation);
    return true;
  }
  if (!is_arithmetic(op)) return false;
  if (op == Op::Bitcast && decoder.rows_of(operation.operands[0]) == decoder.rows_of(operation.id)) {
    decoder.place(operation.id, decoder.row(operation.operands[0]));
  } else if (has_trait(op, Trait::Componentwise) || in_family(op, Family::Scaling | Family::BitField)) {
    decode_componentwise(decoder, operation);
  } else {
    decode_whole_values(decoder, operation);
  }
  emit_freedoms(decoder, operation);
  return true;
}

}  // namespace sheen::run::cpu
