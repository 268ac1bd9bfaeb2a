// The steps that --verify adds after arithmetic, to try what an optimiser may change (docs/guide/testing.md). Without a
// request for fast math, that is only the sign of a zero.

#include <cmath>

#include "execute/interpreter/decoder.h"
#include "execute/interpreter/workgroup.h"
#include "ir/eval/constant.h"
#include "support/scramble.h"

namespace sheen::run::cpu {
namespace {

// What devices and optimisers may do to a float result.
struct Freedoms {
  Flags withheld;
  uint32_t width;
  bool rounds;
  bool can_underflow;
};

// Most variations move each result at random. Some try one particular thing.
bool rounds_one_way(uint64_t variation) { return variation % 16 == 0; }
bool rounds_away_from_zero(uint64_t variation) { return variation % 32 == 0; }
bool regroups_sums(uint64_t variation) { return variation % 4 == 1; }

uint64_t vary_float(uint64_t bits, const Freedoms& freedoms, uint64_t variation, uint64_t noise) {
  constexpr uint64_t most_ulps = 4;
  const uint64_t magnitude = magnitude_bits(bits, freedoms.width);
  if (magnitude == 0 && freedoms.rounds && freedoms.can_underflow && rounds_away_from_zero(variation)) return bits + 1;
  if (magnitude == 0 && !freedoms.withheld.any(Flag::KeepSignedZero)) return noise & sign_bit(freedoms.width);
  const uint64_t infinity = infinity_bits(freedoms.width);
  if (!freedoms.rounds || magnitude >= infinity - most_ulps) return bits;
  const bool is_denormal = (magnitude & infinity) == 0;
  if (is_denormal && noise % 2 == 0) return bits & sign_bit(freedoms.width);
  if (magnitude <= most_ulps) return bits;
  // Errors that all lean one way add up in a long loop, where random ones cancel.
  if (rounds_one_way(variation)) return rounds_away_from_zero(variation) ? bits + 1 : bits - 1;
  return bits - most_ulps + noise % (2 * most_ulps + 1);
}

void apply_freedoms(Subgroup& group, const Step& step) {
  const auto& freedoms = step.get<Freedoms>();
  const uint64_t infinity = infinity_bits(freedoms.width);
  const uint64_t variation = group.workgroup->variation();
  // Even variations keep equal values equal, wherever they are computed.
  const uint64_t seed = variation == 0 ? 0 : scramble(variation << 32 | (variation % 2) * step.source.index);
  for (Row row = step.result; row < step.result + step.rows; ++row) {
    for (const uint32_t lane : LanesOf{group.active}) {
      uint64_t& bits = group.row(row)[lane];
      const uint64_t magnitude = magnitude_bits(bits, freedoms.width);
      if (magnitude >= infinity) {
        if (!freedoms.withheld.any(magnitude == infinity ? Flag::KeepInf : Flag::KeepNaN))
          group.undefined[row] |= lane_bit(lane);
      } else if (variation != 0) {
        bits = vary_float(bits, freedoms, variation, scramble(seed ^ bits));
      }
    }
  }
}

// Regrouping can send the terms of a sum through a value as large as the largest, whose rounding outlives cancellation.
void vary_sum(Subgroup& group, const Step& step) {
  const uint64_t variation = group.workgroup->variation();
  if (!regroups_sums(variation)) return;
  const auto [first, second, width, unused] = step.in;
  for (uint32_t row = 0; row < step.rows; ++row) {
    for (const uint32_t lane : LanesOf{group.active}) {
      uint64_t& bits = group.row(step.result + row)[lane];
      const uint64_t largest = std::max(magnitude_bits(group.row(first + row)[lane], width),
                                        magnitude_bits(group.row(second + row)[lane], width));
      if (magnitude_bits(bits, width) == 0 || largest + 1 >= infinity_bits(width)) continue;
      const double unit = to_double(largest + 1, width) - to_double(largest, width);
      const double units = static_cast<double>(scramble(variation << 32 ^ bits) % 65) / 16 - 2;
      bits = from_double(to_double(bits, width) + units * unit, width);
    }
  }
}

// in: the operand's first row and its width.
void pass_nan_on(Subgroup& group, const Step& step) {
  const uint32_t width = step.in[1];
  for (uint32_t row = 0; row < step.rows; ++row) {
    for (const uint32_t lane : LanesOf{group.active}) {
      const uint64_t bits = group.row(step.in[0] + row)[lane];
      if (is_nan(bits, width)) group.row(step.result + row)[lane] = bits;
    }
  }
}

// in: the operand's first row, its number of rows and its width.
void ignore_nan_operand(Subgroup& group, const Step& step) {
  const auto [first, rows, width, unused] = step.in;
  for (uint32_t row = 0; row < rows; ++row) {
    for (const uint32_t lane : LanesOf{group.active}) {
      if (magnitude_bits(group.row(first + row)[lane], width) <= infinity_bits(width)) continue;
      for (uint32_t result = 0; result < step.rows; ++result) {
        if (rows != step.rows || result == row) group.undefined[step.result + result] |= lane_bit(lane);
      }
    }
  }
}

// Most ops pass a NaN on, which apply_freedoms notices. These may not, and a Bitcast can hand them one that is defined.
bool may_swallow_nan(Op op) {
  return in_family(op, Family::FloatComparison) || op == Op::FMin || op == Op::FMax || op == Op::FClamp ||
         op == Op::FMix || op == Op::Step || op == Op::SmoothStep || op == Op::FSign || op == Op::Pow ||
         op == Op::FaceForward;
}

bool rounds_result(Op op) {
  return !in_family(op, Family::Rounding | Family::FloatMinMax | Family::Conversion) && op != Op::FAbs &&
         op != Op::FSign && op != Op::FNegate && op != Op::Step && op != Op::FaceForward;
}

// A lowering may replace it by other arithmetic.
bool is_formula(Op op) {
  return in_family(op, Family::Std450 | Family::Geometry) || op == Op::MatrixTimesScalar || op == Op::FMod ||
         op == Op::FRem;
}

}  // namespace

double Workgroup::jittered(double value, double scale, uint32_t width) const {
  if (variation() == 0 || !program.options.loose_arithmetic || !std::isfinite(scale)) return value;
  const double units = static_cast<double>(scramble(variation() << 32 ^ from_double(value, 64)) % 9) - 4;
  return value + units * scale / static_cast<double>(uint64_t{1} << mantissa_width(width));
}

Flags withheld_from(const Decoder& decoder, const Operation& operation) {
  const Flags flags = decoder.shader[operation.id].flags;
  const Options& options = decoder.program.options;
  return options.loose_arithmetic || (options.loose_formulas && is_formula(operation.op)) ? flags
                                                                                          : withheld_freedoms(flags);
}

void emit_freedoms(Decoder& decoder, const Operation& operation) {
  const TypeInfo& type = decoder.types[operation.type];
  const Op op = operation.op;
  if (decoder.program.options.nan_wins && (op == Op::FMin || op == Op::FMax || op == Op::FClamp)) {
    for (const Id operand : operation.operands)
      decoder.emit(pass_nan_on, decoder.row(operation.id), type.rows, {decoder.row(operand), type.width});
  }
  if (!decoder.program.options.undefined_results || decoder.shader.is_global(operation.id)) return;
  const Flags flags = withheld_from(decoder, operation);
  for (const Id operand : operation.operands) {
    const TypeInfo& given = decoder.type_of(operand);
    if (given.is_float && may_swallow_nan(op) && !flags.any(Flag::KeepNaN))
      decoder.emit(ignore_nan_operand, decoder.row(operation.id), type.rows,
                   {decoder.row(operand), given.rows, given.width});
  }
  if (!type.is_float || op == Op::Bitcast || op == Op::Transpose || op == Op::PackDouble2x32) return;
  const bool multiplies =
      op == Op::FMul || op == Op::FDiv || op == Op::Dot || in_family(op, Family::Scaling | Family::MatrixProduct);
  const Freedoms freedoms{flags, type.width, rounds_result(op) && !flags.all(keep_rounding), multiplies};
  if (freedoms.rounds && (op == Op::FAdd || op == Op::FSub)) {
    decoder.emit(vary_sum, decoder.row(operation.id), type.rows,
                 {decoder.row(operation.operands[0]), decoder.row(operation.operands[1]), type.width});
  }
  decoder.emit(apply_freedoms, decoder.row(operation.id), type.rows, {}, decoder.keep(freedoms));
}

}  // namespace sheen::run::cpu
