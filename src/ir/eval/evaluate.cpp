#include "ir/eval/evaluate.h"

#include "ir/eval/lane_ops.h"

namespace sheen {
namespace {

using Operands = std::span<const Value>;

// A scalar operand serves every lane.
std::optional<Value> lane_by_lane(Op op, Shape shape, Operands operands) {
  Value result{shape};
  for (uint32_t lane = 0; lane < shape.size(); ++lane) {
    const auto input = [&](size_t index) {
      return index < operands.size() ? operands[index].lanes[operands[index].shape.size() > 1 ? lane : 0] : 0;
    };
    const uint32_t b_width = operands[operands.size() > 1 ? 1 : 0].shape.width;
    const LaneInputs in{input(0), input(1), input(2), input(3), operands[0].shape.width, b_width, shape.width};
    const Lane out = evaluate_lane(op, operands[0].shape.is_float, in);
    if (!out.defined) return std::nullopt;
    result.lanes[lane] = out.bits;
  }
  return result;
}

// Lower lanes hold lower bits.
Value reinterpret(const Value& value, Shape shape) {
  Value result{shape};
  const uint32_t step = std::min(shape.width, value.shape.width);
  for (uint32_t bit = 0; bit < shape.size() * shape.width; bit += step) {
    const uint64_t piece = value.lanes[bit / value.shape.width] >> bit % value.shape.width & low_mask(step);
    result.lanes[bit / shape.width] |= piece << bit % shape.width;
  }
  return result;
}

Value transpose(const Value& matrix, Shape shape) {
  Value result{shape};
  for (uint32_t lane = 0; lane < shape.size(); ++lane)
    result.lanes[lane] = matrix.lanes[lane % shape.rows * shape.columns + lane / shape.rows];
  return result;
}

Value any_or_all(Op op, const Value& vector, Shape shape) {
  const auto set = std::count(vector.lanes.begin(), vector.lanes.begin() + vector.shape.rows, 1);
  return {shape, {lane_ops::truth(op == Op::Any ? set > 0 : set == vector.shape.rows).bits}};
}

// The fields into which a word is packed.
Shape fields_of(uint8_t count) { return {false, static_cast<uint8_t>(32 / count), count}; }

std::optional<Value> pack(Op op, const Value& vector, Shape shape) {
  Value fields{fields_of(vector.shape.rows)};
  const bool with_sign = op == Op::PackSnorm4x8 || op == Op::PackSnorm2x16;
  const auto scale = static_cast<float>(low_mask(fields.shape.width - (with_sign ? 1 : 0)));
  for (uint32_t lane = 0; lane < fields.shape.rows; ++lane) {
    const auto real = static_cast<float>(vector.real(lane));
    if (op == Op::PackHalf2x16) {
      fields.lanes[lane] = double_to_half(real);
    } else {
      if (std::isnan(real)) return std::nullopt;
      fields.lanes[lane] = static_cast<uint64_t>(std::llrint(std::clamp(real, with_sign ? -1.0F : 0.0F, 1.0F) * scale));
    }
  }
  return reinterpret(fields, shape);
}

Value unpack(Op op, const Value& word, Shape shape) {
  const Value fields = reinterpret(word, fields_of(shape.rows));
  const uint32_t width = fields.shape.width;
  Value result{shape};
  for (uint32_t lane = 0; lane < shape.rows; ++lane) {
    const uint64_t field = fields.lanes[lane];
    double real = static_cast<double>(field) / static_cast<double>(low_mask(width));
    if (op == Op::UnpackSnorm4x8 || op == Op::UnpackSnorm2x16)
      real = std::max(static_cast<double>(sign_extend(field, width)) / static_cast<double>(low_mask(width - 1)), -1.0);
    result.set_real(lane, op == Op::UnpackHalf2x16 ? half_to_double(field) : real);
  }
  return result;
}

// The top 64 bits of the product's 128.
uint64_t high_product(uint64_t x, uint64_t y) {
  constexpr uint64_t low = low_mask(32);
  const uint64_t first = (x >> 32) * (y & low) + ((x & low) * (y & low) >> 32);
  const uint64_t second = (x & low) * (y >> 32) + (first & low);
  return (x >> 32) * (y >> 32) + (first >> 32) + (second >> 32);
}

// The low half of the result, and the carry, the borrow or the high half.
std::pair<uint64_t, uint64_t> both_halves(Op op, uint64_t x, uint64_t y, uint32_t width) {
  if (op == Op::IAddCarry) return {x + y, y > low_mask(width) - x};
  if (op == Op::ISubBorrow) return {x - y, y > x};
  uint64_t high = high_product(x << (64 - width), y);
  if (op == Op::SMulExtended) high -= (x & sign_bit(width) ? y : 0) + (y & sign_bit(width) ? x : 0);
  return {x * y, high};
}

Value extended_arithmetic(Op op, const Value& a, const Value& b, Shape shape) {
  Value result{shape};
  for (uint32_t lane = 0; lane < shape.rows; ++lane) {
    const auto [low, high] = both_halves(op, a.lanes[lane], b.lanes[lane], shape.width);
    result.lanes[lane] = low & low_mask(shape.width);
    result.lanes[shape.rows + lane] = high & low_mask(shape.width);
  }
  return result;
}

std::optional<Value> split_float(Op op, const Value& value, Shape shape) {
  Value result{shape};
  for (uint32_t lane = 0; lane < shape.rows; ++lane) {
    const double real = value.real(lane);
    if (op == Op::ModfStruct) {
      double whole = 0;
      result.set_real(lane, std::modf(real, &whole));
      result.set_real(shape.rows + lane, whole);
    } else {
      if (!std::isfinite(real)) return std::nullopt;
      int exponent = 0;
      result.set_real(lane, std::frexp(real, &exponent));
      result.lanes[shape.rows + lane] = lane_ops::from_signed(exponent).bits;
    }
  }
  return result;
}

// Any 64-bit integer, signed or not.
struct SignedMagnitude {
  bool negative;
  uint64_t magnitude;

  uint64_t bits() const { return negative ? 0 - magnitude : magnitude; }
};

SignedMagnitude integer_in(const Value& value, uint32_t lane, bool with_sign) {
  const int64_t extended = sign_extend(value.lanes[lane], value.shape.width);
  if (with_sign && extended < 0) return {true, 0 - static_cast<uint64_t>(extended)};
  return {false, value.lanes[lane]};
}

std::optional<Value> integer_dot(Op op, Operands operands, Shape shape) {
  const bool a_signed = op != Op::UDot && op != Op::UDotAccSat;
  const bool b_signed = op == Op::SDot || op == Op::SDotAccSat;
  const auto vector = [](const Value& value) {
    return value.shape.rows > 1 ? value : reinterpret(value, fields_of(4));
  };
  const Value a = vector(operands[0]);
  const Value b = vector(operands[1]);
  const bool saturates = operands.size() == 3;
  // The total is counted up from the lowest value of its type, so it runs from 0 to `top`.
  const uint64_t top = low_mask(shape.width);
  const uint64_t zero = a_signed ? sign_bit(shape.width) : 0;
  const auto fits = [&](uint64_t start, SignedMagnitude step) {
    return step.magnitude <= (step.negative ? start : top - start);
  };
  uint64_t total = zero;
  for (uint32_t lane = 0; lane < a.shape.rows; ++lane) {
    const SignedMagnitude x = integer_in(a, lane, a_signed);
    const SignedMagnitude y = integer_in(b, lane, b_signed);
    const SignedMagnitude product{x.negative != y.negative, x.magnitude * y.magnitude};
    const bool wrapped = y.magnitude != 0 && x.magnitude > UINT64_MAX / y.magnitude;
    // Only the last addition saturates; any other overflow is undefined.
    if (saturates && (wrapped || !fits(zero, product) || !fits(total, product))) return std::nullopt;
    total += product.bits();
  }
  if (saturates) {
    const SignedMagnitude last = integer_in(operands[2], 0, a_signed);
    total = fits(total, last) ? total + last.bits() : last.negative ? 0 : top;
  }
  return Value{shape, {(total - zero) & top}};
}

}  // namespace

bool is_arithmetic(Op op) {
  using enum Family;
  return has_trait(op, Trait::Componentwise) ||
         in_family(op, Scaling | Geometry | Extended | BitField | IntegerDot | Pack | Unpack) || op == Op::Any ||
         op == Op::All || op == Op::Bitcast || op == Op::Transpose || op == Op::ModfStruct || op == Op::FrexpStruct;
}

Lane evaluate_lane(Op op, bool on_floats, const LaneInputs& inputs) {
  const Lane lane = on_floats ? lane_ops::on_floats(op, inputs) : lane_ops::on_integers(op, inputs);
  return {lane.bits & low_mask(inputs.result_width), lane.defined};
}

std::optional<Value> evaluate(Op op, Shape result, Operands operands) {
  const Value& first = operands[0];
  if (op == Op::Bitcast || op == Op::PackDouble2x32 || op == Op::UnpackDouble2x32) return reinterpret(first, result);
  if (op == Op::Transpose) return transpose(first, result);
  if (op == Op::Any || op == Op::All) return any_or_all(op, first, result);
  if (op == Op::ModfStruct || op == Op::FrexpStruct) return split_float(op, first, result);
  if (in_family(op, Family::Geometry)) return evaluate_geometry(op, result, operands);
  if (in_family(op, Family::Extended)) return extended_arithmetic(op, first, operands[1], result);
  if (in_family(op, Family::IntegerDot)) return integer_dot(op, operands, result);
  if (in_family(op, Family::Pack)) return pack(op, first, result);
  if (in_family(op, Family::Unpack)) return unpack(op, first, result);
  return lane_by_lane(op, result, operands);
}

}  // namespace sheen
