// These use no integers but 32-bit ones, so they need no capability that the module lacks.
#include "passes/lower/std450.h"
#include "support/bits.h"

namespace sheen {
namespace {

using enum Op;

Id single_type(Math& math) { return float_type(math.shader(), 32); }

Id half_bits(Math& math, Id x) {
  const Id bits = math.bitcast(math.word_type(), x);
  const Id magnitude = math(BitwiseAnd, {bits, math.word(0x7FFFFFFF)});
  const Id is_odd = math(BitFieldUExtract, {magnitude, math.word(13), math.word(1)});
  // The exponent's bias drops by 112, and ties round to even.
  const Id rounded = math(IAdd, {math(IAdd, {magnitude, is_odd}), math.word(0xFFF - (112U << 23))});
  const Id normal = math(UMin, {math(ShiftRightLogical, {rounded, math.word(13)}), math.word(0x7C00)});
  const Id steps = math(RoundEven, {math(FMul, {math(FAbs, {x}), math.real(x, 0x1p24)})});
  const Id number = math(Select, {math(ULessThan, {magnitude, math.word(113U << 23)}),
                                  math.typed(ConvertFToU, math.word_type(), {steps}), normal});
  const Id unsigned_half =
      math(Select, {math(UGreaterThan, {magnitude, math.word(0x7F800000)}), math.word(0x7E00), number});
  return math(BitwiseOr,
              {unsigned_half, math(BitwiseAnd, {math(ShiftRightLogical, {bits, math.word(16)}), math.word(0x8000)})});
}

Id half_value(Math& math, Id half) {
  const Id magnitude = math(BitwiseAnd, {half, math.word(0x7FFF)});
  const Id bias =
      math(Select, {math(ULessThan, {magnitude, math.word(0x7C00)}), math.word(112U << 23), math.word(224U << 23)});
  const Id normal = math(IAdd, {math(ShiftLeftLogical, {magnitude, math.word(13)}), bias});
  const Id steps = math.typed(ConvertUToF, single_type(math), {magnitude});
  const Id denormal = math.bitcast(math.word_type(), math(FMul, {steps, math.real(steps, 0x1p-24)}));
  const Id bits = math(Select, {math(ULessThan, {magnitude, math.word(0x400)}), denormal, normal});
  const Id sign = math(ShiftLeftLogical, {math(BitwiseAnd, {half, math.word(0x8000)}), math.word(16)});
  const Id with_sign = math(BitwiseOr, {bits, sign});
  return math.bitcast(single_type(math), with_sign);
}

Id pack(Math& math, const Inst& inst) {
  const uint32_t count = lane_count(math.shader(), math.type_of(inst.operand(0)));
  const uint32_t width = 32 / count;
  const bool with_sign = inst.op == PackSnorm4x8 || inst.op == PackSnorm2x16;
  Id word;
  for (uint32_t lane = 0; lane < count; ++lane) {
    const Id x = math.element(inst.operand(0), lane);
    Id field;
    if (inst.op == PackHalf2x16) {
      field = half_bits(math, x);
    } else {
      const Id unit = math(FClamp, {x, math.real(x, with_sign ? -1 : 0), math.real(x, 1)});
      const Id scaled = math(FMul, {unit, math.real(x, static_cast<double>(low_mask(width - (with_sign ? 1 : 0))))});
      field = math.typed(ConvertFToS, math.word_type(), {math(RoundEven, {scaled})});
    }
    word = word ? math(BitFieldInsert, {word, field, math.word(lane * width), math.word(width)}) : field;
  }
  return math.bitcast(inst.type, word);
}

Id unpack(Math& math, const Inst& inst) {
  const uint32_t width = 32 / lane_count(math.shader(), inst.type);
  const bool with_sign = inst.op == UnpackSnorm4x8 || inst.op == UnpackSnorm2x16;
  const Id word = math.bitcast(math.word_type(), inst.operand(0));
  return math.tabulate(inst.type, [&](uint32_t lane) {
    const Id field =
        math(with_sign ? BitFieldSExtract : BitFieldUExtract, {word, math.word(lane * width), math.word(width)});
    if (inst.op == UnpackHalf2x16) return half_value(math, field);
    const Id number = math.typed(ConvertSToF, single_type(math), {field});
    const Id unit = math(FDiv, {number, math.real(number, static_cast<double>(low_mask(width - (with_sign ? 1 : 0))))});
    return with_sign ? math(FMax, {unit, math.real(unit, -1)}) : unit;
  });
}

// A scalar float of 32 or 64 bits, by way of the word that holds its sign and exponent.
class FloatWords {
 public:
  FloatWords(Math& math, Id type) : math_(math), type_(type), is_double_(bit_width(math.shader(), type) == 64) {}

  uint32_t shift() const { return is_double_ ? 20 : 23; }
  uint32_t exponent_width() const { return 31 - shift(); }
  uint32_t bias() const { return is_double_ ? 1023 : 127; }

  Id words(Id value) { return math_.bitcast(words_type(), value); }
  Id top(Id words) { return math_.element(words, 1); }
  Id with_top(Id words, Id top) {
    return math_.bitcast(type_, is_double_ ? math_.construct(words_type(), {math_.element(words, 0), top}) : top);
  }
  Id power_of_two(Id exponent) {
    const Id top = math_(ShiftLeftLogical, {math_(IAdd, {exponent, math_.word(bias())}), math_.word(shift())});
    return with_top(math_.word(0), top);
  }

 private:
  Id words_type() { return vector_type(math_.shader(), math_.word_type(), is_double_ ? 2 : 1); }

  Math& math_;
  Id type_;
  bool is_double_;
};

// The factor that can round comes last, so a denormal result is rounded once.
Id load_exponent(Math& math, Id x, Id exponent) {
  FloatWords bits(math, math.type_of(x));
  if (bit_width(math.shader(), math.type_of(exponent)) == 64)
    exponent =
        math(SClamp, {exponent, math.integer(exponent, static_cast<uint64_t>(-4096)), math.integer(exponent, 4096)});
  Id rest = math.resize(math.word_type(), exponent, true);
  Id parts[3];
  for (size_t index = 0; index < 3; ++index) {
    if (index > 0) rest = math(ISub, {rest, parts[index - 1]});
    parts[index] = math(SClamp, {rest, math.word(1 - bits.bias()), math.word(bits.bias())});
  }
  for (size_t index = 3; index-- > 0;) x = math(FMul, {x, bits.power_of_two(parts[index])});
  return x;
}

std::pair<Id, Id> split_exponent(Math& math, Id x) {
  constexpr uint32_t boost = 54;  // makes any denormal normal
  FloatWords bits(math, math.type_of(x));
  const auto field_of = [&](Id words) {
    return math(BitFieldUExtract, {bits.top(words), math.word(bits.shift()), math.word(bits.exponent_width())});
  };
  const Id is_tiny = math(IEqual, {field_of(bits.words(x)), math.word(0)});
  const Id words = bits.words(math(Select, {is_tiny, math(FMul, {x, math.real(x, 0x1p54)}), x}));
  const Id field = field_of(words);
  const Id exponent =
      math(ISub, {field, math(Select, {is_tiny, math.word(bits.bias() - 1 + boost), math.word(bits.bias() - 1)})});
  const Id top = math(BitFieldInsert, {bits.top(words), math.word(bits.bias() - 1), math.word(bits.shift()),
                                       math.word(bits.exponent_width())});
  const Id is_zero = math(IEqual, {field, math.word(0)});
  return {math(Select, {is_zero, x, bits.with_top(words, top)}), math(Select, {is_zero, math.word(0), exponent})};
}

// A whole number's fraction is a zero with its sign, and so is an infinity's.
std::pair<Id, Id> split_fraction(Math& math, Id x) {
  FloatWords bits(math, math.type_of(x));
  const Id whole = math(Trunc, {x});
  const Id sign = math(BitwiseAnd, {bits.top(bits.words(x)), math.word(1U << 31)});
  const Id zero = bits.with_top(math.word(0), sign);
  return {math(Select, {math(FOrdEqual, {x, whole}), zero, math(FSub, {x, whole})}), whole};
}

// 16-bit floats are worked on as 32-bit ones.
Id widened(Math& math, Id x) {
  return bit_width(math.shader(), math.type_of(x)) == 16 ? math.typed(FConvert, single_type(math), {x}) : x;
}
Id narrowed(Math& math, Id type, Id x) {
  type = scalar_type(math.shader(), type);
  if (is_int(math.shader(), type)) return math.resize(type, x, true);
  return math.type_of(x) == type ? x : math.typed(FConvert, type, {x});
}

Id split(Math& math, const Inst& inst) {
  Shader& shader = math.shader();
  const bool gives_both = inst.op == ModfStruct || inst.op == FrexpStruct;
  const Id type = math.type_of(inst.operand(0));
  const Id second_type =
      gives_both ? shader[inst.type].operand(1) : pointee_type(shader, math.type_of(inst.operand(1)));
  if (!second_type) return {};
  SmallVector<Id> seconds;
  const Id first = math.tabulate(type, [&](uint32_t lane) {
    const Id x = widened(math, math.element(inst.operand(0), lane));
    const std::pair<Id, Id> parts =
        inst.op == Modf || inst.op == ModfStruct ? split_fraction(math, x) : split_exponent(math, x);
    seconds.push_back(narrowed(math, second_type, parts.second));
    return narrowed(math, type, parts.first);
  });
  const Id second = math.construct(second_type, seconds);
  if (gives_both) return math.construct(inst.type, {first, second});
  math.store(inst.operand(1), second);
  return first;
}

}  // namespace

Id lower_bit_function(Math& math, const Inst& inst) {
  math.require_exact_steps();
  if (inst.op == PackDouble2x32 || inst.op == UnpackDouble2x32) return math.bitcast(inst.type, inst.operand(0));
  if (in_family(inst.op, Family::Pack)) return pack(math, inst);
  if (in_family(inst.op, Family::Unpack)) return unpack(math, inst);
  if (inst.op == Modf || inst.op == ModfStruct || inst.op == Frexp || inst.op == FrexpStruct) return split(math, inst);
  if (inst.op != Ldexp) return {};
  return math.tabulate(inst.type, [&](uint32_t lane) {
    const Id x = widened(math, math.element(inst.operand(0), lane));
    return narrowed(math, inst.type, load_exponent(math, x, math.element(inst.operand(1), lane)));
  });
}

}  // namespace sheen
