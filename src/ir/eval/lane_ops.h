// What each componentwise op does to one lane. Called with a constant op and widths, as an interpreter's loops would,
// each function collapses to its one case.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>

#include "ir/eval/elementary.h"
#include "ir/eval/exact.h"
#include "ir/eval/lane.h"
#include "ir/op.h"

namespace sheen::lane_ops {

constexpr Lane truth(bool value) { return {value ? 1U : 0U}; }
constexpr Lane from_signed(int64_t value) { return {static_cast<uint64_t>(value)}; }
constexpr Lane highest_bit(uint64_t bits) { return {uint64_t{63} - std::countl_zero(bits)}; }

constexpr Lane signed_division(Op op, int64_t a, int64_t b, uint32_t width) {
  if (b == 0 || (b == -1 && a == sign_extend(sign_bit(width), width))) return undefined_lane;
  if (op == Op::SDiv) return from_signed(a / b);
  const int64_t rest = a % b;
  return from_signed(op == Op::SMod && rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest);
}

constexpr Lane reverse_bits(uint64_t bits, uint32_t width) {
  uint64_t reversed = 0;
  for (uint32_t bit = 0; bit < width; ++bit) reversed = reversed << 1 | (bits >> bit & 1);
  return {reversed};
}

constexpr bool field_fits(uint64_t offset, uint64_t count, uint32_t width) {
  return offset <= width && count <= width - offset;
}

constexpr Lane extract_field(const LaneInputs& in, bool with_sign) {
  if (!field_fits(in.b, in.c, in.width)) return undefined_lane;
  if (in.c == 0) return {0};
  return with_sign ? from_signed(sign_extend(in.a >> in.b, in.c)) : Lane{in.a >> in.b & low_mask(in.c)};
}

constexpr Lane insert_field(const LaneInputs& in) {
  if (!field_fits(in.c, in.d, in.width)) return undefined_lane;
  if (in.d == 0) return {in.a};
  const uint64_t field = low_mask(in.d) << in.c;
  return {(in.a & ~field) | (in.b << in.c & field)};
}

inline Lane integer_to_float(uint64_t magnitude, bool negative, uint32_t width) {
  // Going through a double would round a 64-bit integer twice.
  const double value = width == 32 ? static_cast<float>(magnitude) : static_cast<double>(magnitude);
  return {from_double(negative ? -value : value, width)};
}

inline Lane float_to_integer(double value, bool with_sign, uint32_t width) {
  const auto half_range = static_cast<double>(sign_bit(width));
  const double whole = std::trunc(value);
  if (with_sign)
    return whole >= -half_range && whole < half_range ? from_signed(static_cast<int64_t>(whole)) : undefined_lane;
  return whole >= 0 && whole < 2 * half_range ? Lane{static_cast<uint64_t>(whole)} : undefined_lane;
}

inline double floored_remainder(double x, double y) {
  const double rest = std::fmod(x, y);
  return rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest;
}

inline double quantize_to_half(double value) {
  return std::abs(value) < 0x1p-14 ? std::copysign(0.0, value) : half_to_double(double_to_half(value));
}

inline double smooth_step(double low, double high, double x) {
  const double t = std::clamp((x - low) / (high - low), 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

// These prefer a number to a NaN.
inline double smaller(double x, double y) { return y < x || std::isnan(x) ? y : x; }
inline double larger(double x, double y) { return x < y || std::isnan(x) ? y : x; }

// Ops on integers and booleans. The result may have bits beyond its width.
[[gnu::always_inline]] inline Lane on_integers(Op op, const LaneInputs& in) {
  const uint64_t a = in.a;
  const uint64_t b = in.b;
  const int64_t sa = sign_extend(a, in.width);
  const int64_t sb = sign_extend(b, in.width);
  const int64_t sc = sign_extend(in.c, in.width);
  switch (op) {
    case Op::SNegate: return {0 - a};
    case Op::IAdd: return {a + b};
    case Op::ISub: return {a - b};
    case Op::IMul: return {a * b};
    case Op::UDiv: return b == 0 ? undefined_lane : Lane{a / b};
    case Op::UMod: return b == 0 ? undefined_lane : Lane{a % b};
    case Op::SDiv:
    case Op::SRem:
    case Op::SMod: return signed_division(op, sa, sb, in.width);
    case Op::SAbs: return {sa < 0 ? 0 - a : a};
    case Op::SSign: return from_signed(std::clamp<int64_t>(sa, -1, 1));
    case Op::UMin: return {std::min(a, b)};
    case Op::UMax: return {std::max(a, b)};
    case Op::SMin: return from_signed(std::min(sa, sb));
    case Op::SMax: return from_signed(std::max(sa, sb));
    case Op::UClamp: return b > in.c ? undefined_lane : Lane{std::clamp(a, b, in.c)};
    case Op::SClamp: return sb > sc ? undefined_lane : from_signed(std::clamp(sa, sb, sc));
    case Op::ShiftLeftLogical: return b >= in.width ? undefined_lane : Lane{a << b};
    case Op::ShiftRightLogical: return b >= in.width ? undefined_lane : Lane{a >> b};
    case Op::ShiftRightArithmetic: return b >= in.width ? undefined_lane : from_signed(sa >> b);
    case Op::Not:
    case Op::LogicalNot: return {~a};
    case Op::BitwiseAnd:
    case Op::LogicalAnd: return {a & b};
    case Op::BitwiseOr:
    case Op::LogicalOr: return {a | b};
    case Op::BitwiseXor: return {a ^ b};
    case Op::BitFieldInsert: return insert_field(in);
    case Op::BitFieldSExtract: return extract_field(in, true);
    case Op::BitFieldUExtract: return extract_field(in, false);
    case Op::BitReverse: return reverse_bits(a, in.width);
    case Op::BitCount: return from_signed(std::popcount(a));
    case Op::FindILsb: return from_signed(a == 0 ? -1 : std::countr_zero(a));
    case Op::FindUMsb: return highest_bit(a);
    case Op::FindSMsb: return highest_bit(static_cast<uint64_t>(sa < 0 ? ~sa : sa));
    case Op::IEqual:
    case Op::LogicalEqual: return truth(a == b);
    case Op::INotEqual:
    case Op::LogicalNotEqual: return truth(a != b);
    case Op::ULessThan: return truth(a < b);
    case Op::ULessThanEqual: return truth(a <= b);
    case Op::UGreaterThan: return truth(a > b);
    case Op::UGreaterThanEqual: return truth(a >= b);
    case Op::SLessThan: return truth(sa < sb);
    case Op::SLessThanEqual: return truth(sa <= sb);
    case Op::SGreaterThan: return truth(sa > sb);
    case Op::SGreaterThanEqual: return truth(sa >= sb);
    case Op::Select: return {a != 0 ? b : in.c};
    case Op::UConvert: return {a};
    case Op::SConvert: return from_signed(sa);
    case Op::ConvertUToF: return integer_to_float(a, false, in.result_width);
    case Op::ConvertSToF: return integer_to_float(sa < 0 ? 0 - static_cast<uint64_t>(sa) : a, sa < 0, in.result_width);
    default: return undefined_lane;
  }
}

[[gnu::always_inline]] inline Lane compare_floats(Op op, double x, double y) {
  const bool unordered = std::isunordered(x, y);
  switch (op) {
    case Op::IsNan: return truth(std::isnan(x));
    case Op::IsInf: return truth(std::isinf(x));
    case Op::FOrdEqual: return truth(x == y);
    case Op::FOrdNotEqual: return truth(!unordered && x != y);
    case Op::FOrdLessThan: return truth(x < y);
    case Op::FOrdLessThanEqual: return truth(x <= y);
    case Op::FOrdGreaterThan: return truth(x > y);
    case Op::FOrdGreaterThanEqual: return truth(x >= y);
    case Op::FUnordEqual: return truth(unordered || x == y);
    case Op::FUnordNotEqual: return truth(x != y);
    case Op::FUnordLessThan: return truth(unordered || x < y);
    case Op::FUnordLessThanEqual: return truth(unordered || x <= y);
    case Op::FUnordGreaterThan: return truth(unordered || x > y);
    case Op::FUnordGreaterThanEqual: return truth(unordered || x >= y);
    default: return undefined_lane;
  }
}

// Ops whose first operand is a float. The result may have bits beyond its width.
[[gnu::always_inline]] inline Lane on_floats(Op op, const LaneInputs& in) {
  const double x = to_double(in.a, in.width);
  const double y = to_double(in.b, in.width);
  const double z = to_double(in.c, in.width);
  const auto real = [&](double value, bool defined = true) {
    return Lane{from_double(with_plain_nan(value), in.result_width), defined};
  };
  switch (op) {
    case Op::FNegate: return {in.a ^ sign_bit(in.width)};
    case Op::FAbs: return {magnitude_bits(in.a, in.width)};
    case Op::FAdd: return real(x + y);
    case Op::FSub: return real(x - y);
    case Op::FMul:
    case Op::VectorTimesScalar:
    case Op::MatrixTimesScalar: return real(x * y);
    case Op::FDiv: return real(x / y);
    case Op::FRem: return real(std::fmod(x, y), y != 0);
    case Op::FMod: return real(floored_remainder(x, y), y != 0);
    case Op::Fma:
    case Op::FmaKHR: return real(fused_multiply_add(x, y, z, in.width));
    case Op::FConvert: return real(x);
    case Op::QuantizeToF16: return real(quantize_to_half(x));
    case Op::ConvertFToU: return float_to_integer(x, false, in.result_width);
    case Op::ConvertFToS: return float_to_integer(x, true, in.result_width);
    case Op::Round:
    case Op::RoundEven: return real(std::nearbyint(x));
    case Op::Trunc: return real(std::trunc(x));
    case Op::Floor: return real(std::floor(x));
    case Op::Ceil: return real(std::ceil(x));
    case Op::Fract: return real(x - std::floor(x));
    case Op::FSign: return real(x == 0 ? 0 : std::copysign(1.0, x), !std::isnan(x));
    case Op::Radians: return real(x * (std::numbers::pi / 180));
    case Op::Degrees: return real(x * (180 / std::numbers::pi));
    case Op::Sin: return real(elementary::sin(x, in.width));
    case Op::Cos: return real(elementary::cos(x, in.width));
    case Op::Tan: return real(elementary::tan(x, in.width));
    case Op::Asin: return real(elementary::asin(x, in.width), std::abs(x) <= 1);
    case Op::Acos: return real(elementary::acos(x, in.width), std::abs(x) <= 1);
    case Op::Atan: return real(elementary::atan2(x, 1, in.width));
    case Op::Sinh: return real(elementary::sinh(x, in.width));
    case Op::Cosh: return real(elementary::cosh(x, in.width));
    case Op::Tanh: return real(elementary::tanh(x, in.width));
    case Op::Asinh: return real(elementary::asinh(x));
    case Op::Acosh: return real(elementary::acosh(x), x >= 1);
    case Op::Atanh: return real(elementary::atanh(x), std::abs(x) < 1);
    case Op::Atan2: return real(elementary::atan2(x, y, in.width), x != 0 || y != 0);
    case Op::Pow: return real(elementary::pow(x, y, in.width), x > 0 || (x == 0 && y > 0));
    case Op::Exp: return real(elementary::exp(x, in.width));
    case Op::Exp2: return real(elementary::exp2(x, in.width));
    case Op::Log: return real(elementary::log(x, in.width), x > 0);
    case Op::Log2: return real(elementary::log2(x, in.width), x > 0);
    case Op::Sqrt: return real(square_root(x), x >= 0);
    case Op::InverseSqrt: return real(1 / square_root(x), x > 0);
    case Op::FMin: return real(smaller(x, y), !std::isunordered(x, y));
    case Op::FMax: return real(larger(x, y), !std::isunordered(x, y));
    case Op::FClamp: return real(smaller(larger(x, y), z), y <= z && !std::isnan(x));
    case Op::NMin: return real(smaller(x, y));
    case Op::NMax: return real(larger(x, y));
    case Op::NClamp: return real(smaller(larger(x, y), z), !(y > z));
    case Op::FMix: return real(rounded(x * rounded(1 - z, in.width), in.width) + rounded(y * z, in.width));
    case Op::Step: return real(y < x ? 0 : 1);
    case Op::SmoothStep: return real(smooth_step(x, y, z), x < y);
    case Op::Ldexp: {
      const int64_t exponent = std::clamp<int64_t>(sign_extend(in.b, in.b_width), -4096, 4096);
      const Lane result = real(scaled(x, static_cast<int>(exponent)));
      const auto limit = static_cast<int64_t>(sign_bit(in.width - 1 - mantissa_width(in.width)));
      return {result.bits, exponent <= limit && magnitude_bits(result.bits, in.width) != infinity_bits(in.width)};
    }
    default: return compare_floats(op, x, y);
  }
}

}  // namespace sheen::lane_ops
