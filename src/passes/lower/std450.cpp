// Rewrites GLSL.std.450 in terms of the few of its ops that hardware has; docs/reference/lowering.md lists those. The
// walk goes on with what a formula builds, so a formula may use ops that are lowered in their turn.
#include "passes/lower/std450.h"

#include <numbers>

#include "passes/lower/lowerings.h"

namespace sheen {
namespace {

using enum Op;

bool is_many(const Math& math, Id value) { return is_vector(math.shader(), math.type_of(value)); }
Id dot(Math& math, Id first, Id second) { return math(is_many(math, first) ? Dot : FMul, {first, second}); }
Id scale(Math& math, Id value, Id factor) {
  return math(is_many(math, value) ? VectorTimesScalar : FMul, {value, factor});
}

Id refract(Math& math, Id incident, Id normal, Id eta) {
  const Id cosine = dot(math, normal, incident);
  if (math.type_of(eta) != math.type_of(cosine)) eta = math.typed(FConvert, math.type_of(cosine), {eta});
  const Id one = math.real(eta, 1);
  const Id k = math(FSub, {one, math(FMul, {math(FMul, {eta, eta}), math(FSub, {one, math(FMul, {cosine, cosine})})})});
  const Id weight = math(FAdd, {math(FMul, {eta, cosine}), math(Sqrt, {k})});
  const Id bent = math(FSub, {scale(math, incident, eta), scale(math, normal, weight)});
  const Id is_reflected = math(FOrdLessThan, {k, math.real(k, 0)});
  return math.choose(is_reflected, math.real(bent, 0), bent);
}

Id cross(Math& math, Id x, Id y) {
  return math.tabulate(math.type_of(x), [&](uint32_t lane) {
    const auto product = [&](Id first, Id second) {
      return math(FMul, {math.element(first, (lane + 1) % 3), math.element(second, (lane + 2) % 3)});
    };
    return math(FSub, {product(x, y), product(y, x)});
  });
}

Id lower_geometry(Math& math, Op op, Id x, Id y, Id z) {
  switch (op) {
    case Length: return is_many(math, x) ? math(Sqrt, {dot(math, x, x)}) : math(FAbs, {x});
    case Distance: {
      const Id difference = math(FSub, {x, y});
      return math.typed(Length, scalar_type(math.shader(), math.type_of(x)), {difference});
    }
    case Cross: return cross(math, x, y);
    case Normalize: return is_many(math, x) ? scale(math, x, math(InverseSqrt, {dot(math, x, x)})) : math(FSign, {x});
    case FaceForward: {
      const Id side = dot(math, z, y);
      const Id faces = math(FOrdLessThan, {side, math.real(side, 0)});
      return math.choose(faces, x, math(FNegate, {x}));
    }
    case Reflect: {
      const Id cosine = dot(math, y, x);
      return math(FSub, {x, scale(math, y, math(FAdd, {cosine, cosine}))});
    }
    case Refract: return refract(math, x, y, z);
    default: return {};
  }
}

Id lower_simple_float(Math& math, Op op, Id x, Id y, Id z) {
  const auto real = [&](double value) { return math.real(x, value); };
  switch (op) {
    case Round: return math(RoundEven, {x});
    case Fract: return math(FSub, {x, math(Floor, {x})});
    case FSign:
      return math(Select, {math(FOrdGreaterThan, {x, real(0)}), real(1),
                           math(Select, {math(FOrdLessThan, {x, real(0)}), real(-1), real(0)})});
    case Radians: return math(FMul, {x, real(std::numbers::pi / 180)});
    case Degrees: return math(FMul, {x, real(180 / std::numbers::pi)});
    case FClamp: return math(FMin, {math(FMax, {x, y}), z});
    case NClamp: return math(NMin, {math(NMax, {x, y}), z});
    case FMix: return math(FAdd, {math(FMul, {x, math(FSub, {real(1), z})}), math(FMul, {y, z})});
    case Step: return math(Select, {math(FOrdLessThan, {y, x}), real(0), real(1)});
    case SmoothStep: {
      const Id t = math(FClamp, {math(FDiv, {math(FSub, {z, x}), math(FSub, {y, x})}), real(0), real(1)});
      return math(FMul, {math(FMul, {t, t}), math(FSub, {real(3), math(FAdd, {t, t})})});
    }
    default: return lower_geometry(math, op, x, y, z);
  }
}

Id lower_integer(Math& math, const Inst& inst, Id x, Id y, Id z) {
  const auto make = [&](Op op, Ids operands) { return math.typed(op, inst.type, operands); };
  switch (inst.op) {
    case SAbs: return make(SMax, {x, make(SNegate, {x})});
    case SSign: return make(SClamp, {x, math.integer(x, ~uint64_t{0}), math.integer(x, 1)});
    case UClamp: return make(UMin, {make(UMax, {x, y}), z});
    case SClamp: return make(SMin, {make(SMax, {x, y}), z});
    case FindSMsb: {
      const Id signs = math(ShiftRightArithmetic, {x, math.integer(x, bit_width(math.shader(), math.type_of(x)) - 1)});
      return make(FindUMsb, {math(BitwiseXor, {x, signs})});
    }
    default: return {};
  }
}

Id lower_function(Math& math, const Inst& inst) {
  if (!in_family(inst.op, Family::Std450) || math.shader().contents(inst.type).any(Content::Exotic)) return {};
  const std::span<const Id> operands = inst.operands();
  const Id x = operands[0];
  if (math.shader().contents(math.type_of(x)).any(Content::Exotic)) return {};
  const Id y = operands[operands.size() > 1 ? 1 : 0];
  if (const Id value = lower_simple_float(math, inst.op, x, y, operands.back())) return value;
  if (const Id value = lower_integer(math, inst, x, y, operands.back())) return value;
  if (const Id value = lower_transcendental(math, inst)) return value;
  return lower_bit_function(math, inst);
}

}  // namespace

bool lower_std450(PassContext& context, Id function) {
  return rewrite_instructions(context.shader, function, lower_function);
}

}  // namespace sheen
