// How subgroup operations relate to other ops.
#pragma once

#include "ir/op.h"
#include "support/bits.h"

namespace sheen {

// How a reduction joins two values, and what it gives for none.
struct Combination {
  Op op;
  uint64_t identity;
};

inline Combination combination_of(Op reduction, uint32_t width) {
  using enum Op;
  switch (reduction) {
    case GroupNonUniformIAdd: return {IAdd, 0};
    case GroupNonUniformFAdd: return {FAdd, 0};
    case GroupNonUniformIMul: return {IMul, 1};
    case GroupNonUniformFMul: return {FMul, from_double(1, width)};
    case GroupNonUniformSMin: return {SMin, low_mask(width - 1)};
    case GroupNonUniformUMin: return {UMin, low_mask(width)};
    case GroupNonUniformFMin: return {NMin, infinity_bits(width)};
    case GroupNonUniformSMax: return {SMax, sign_bit(width)};
    case GroupNonUniformUMax: return {UMax, 0};
    case GroupNonUniformFMax: return {NMax, infinity_bits(width) | sign_bit(width)};
    case GroupNonUniformBitwiseAnd: return {BitwiseAnd, low_mask(width)};
    case GroupNonUniformBitwiseOr: return {BitwiseOr, 0};
    case GroupNonUniformBitwiseXor: return {BitwiseXor, 0};
    case GroupNonUniformLogicalAnd: return {LogicalAnd, 1};
    case GroupNonUniformLogicalOr: return {LogicalOr, 0};
    default: return {LogicalNotEqual, 0};
  }
}

// SPV_KHR_shader_ballot and SPV_KHR_subgroup_vote have the same ops without a scope. Any other op gives itself.
inline Op core_subgroup_op(Op op) {
  switch (op) {
    case Op::SubgroupBallotKHR: return Op::GroupNonUniformBallot;
    case Op::SubgroupFirstInvocationKHR: return Op::GroupNonUniformBroadcastFirst;
    case Op::SubgroupReadInvocationKHR: return Op::GroupNonUniformBroadcast;
    case Op::SubgroupAllKHR: return Op::GroupNonUniformAll;
    case Op::SubgroupAnyKHR: return Op::GroupNonUniformAny;
    case Op::SubgroupAllEqualKHR: return Op::GroupNonUniformAllEqual;
    default: return op;
  }
}

}  // namespace sheen
