#include <algorithm>
#include <cmath>

#include "analysis/ranges.h"
#include "ir/constants.h"
#include "ir/types.h"
#include "support/bits.h"

namespace sheen {
namespace {

constexpr int max_depth = 3;
constexpr double infinity = std::numeric_limits<double>::infinity();

FloatRange either(const FloatRange& a, const FloatRange& b) {
  return {std::min(a.low, b.low), std::max(a.high, b.high), a.may_be_nan || b.may_be_nan};
}

FloatRange negated(const FloatRange& a) { return {-a.high, -a.low, a.may_be_nan}; }

// NMax prefers a number to a NaN. FMax does so on some devices only.
FloatRange larger(const FloatRange& a, const FloatRange& b, bool prefers_number) {
  double low = std::max(a.low, b.low);
  if (a.may_be_nan) low = std::min(low, b.low);
  if (b.may_be_nan) low = std::min(low, a.low);
  return {low, std::max(a.high, b.high), prefers_number ? a.may_be_nan && b.may_be_nan : a.may_be_nan || b.may_be_nan};
}

FloatRange smaller(const FloatRange& a, const FloatRange& b, bool prefers_number) {
  return negated(larger(negated(a), negated(b), prefers_number));
}

bool is_finite(const FloatRange& a) { return std::isfinite(a.low) && std::isfinite(a.high); }

FloatRange sum(const FloatRange& a, const FloatRange& b) {
  if (is_finite(a) && is_finite(b)) return {a.low + b.low, a.high + b.high, a.may_be_nan || b.may_be_nan};
  return a.low >= 0 && b.low >= 0 ? FloatRange{0, infinity, a.may_be_nan || b.may_be_nan} : FloatRange{};
}

FloatRange product(const FloatRange& a, const FloatRange& b) {
  if (!is_finite(a) || !is_finite(b)) return a.low >= 0 && b.low >= 0 ? FloatRange{0} : FloatRange{};
  const auto [low, high] = std::minmax({a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high});
  return {low, high, a.may_be_nan || b.may_be_nan};
}

FloatRange magnitude(const FloatRange& a) { return {0, std::max(-a.low, a.high), a.may_be_nan}; }

// The recursion is at most max_depth deep.
FloatRange find(const Shader& shader, Id id, int depth);

FloatRange from_operands(const Shader& shader, const Inst& inst, int depth) {
  const auto of = [&](size_t index) { return find(shader, inst.operand(index), depth + 1); };
  const auto is_square = [&] { return inst.operand(0) == inst.operand(1); };
  switch (inst.op) {
    case Op::FNegate: return negated(of(0));
    case Op::FAbs: return magnitude(of(0));
    case Op::FAdd: return sum(of(0), of(1));
    case Op::FSub: return sum(of(0), negated(of(1)));
    case Op::FMul:
    case Op::VectorTimesScalar: {
      const FloatRange a = of(0);
      return is_square() ? product(magnitude(a), magnitude(a)) : product(a, of(1));
    }
    case Op::Dot: return is_square() ? FloatRange{0} : FloatRange{};
    case Op::FMin:
    case Op::NMin: return smaller(of(0), of(1), inst.op == Op::NMin);
    case Op::FMax:
    case Op::NMax: return larger(of(0), of(1), inst.op == Op::NMax);
    case Op::FClamp:
    case Op::NClamp: return smaller(larger(of(0), of(1), inst.op == Op::NClamp), of(2), inst.op == Op::NClamp);
    case Op::Select: return either(of(1), of(2));
    case Op::ConvertUToF: return {0, static_cast<double>(known_bits(shader, inst.operand(0)).most), false};
    case Op::Step:
    case Op::UnpackUnorm4x8:
    case Op::UnpackUnorm2x16: return {0, 1, false};
    case Op::UnpackSnorm4x8:
    case Op::UnpackSnorm2x16: return {-1, 1, false};
    case Op::Fract: return {0, 1, true};
    case Op::Sqrt:
    case Op::Exp:
    case Op::Exp2:
    case Op::Length:
    case Op::Distance: return {0};
    default: return {};
  }
}

FloatRange find(const Shader& shader, Id id, int depth) {
  const Inst& inst = shader[id];
  const uint32_t width = bit_width(shader, inst.type);
  if (inst.op == Op::Constant) {
    const double value = to_double(scalar_bits(shader, id).value_or(0), width);
    return std::isnan(value) ? FloatRange{} : FloatRange{value, value, false};
  }
  if (inst.op == Op::ConstantComposite) {
    FloatRange range{infinity, -infinity, false};
    for (const Id lane : inst.operands()) range = either(range, find(shader, lane, max_depth));
    return range;
  }
  if (depth == max_depth || inst.flags.any(Flag::Pinned | Flag::FloatMode)) return {};
  const FloatRange range = from_operands(shader, inst, depth);
  return {rounded(range.low, width), rounded(range.high, width), range.may_be_nan};
}

}  // namespace

FloatRange float_range(const Shader& shader, Id real) { return find(shader, real, 0); }

}  // namespace sheen
