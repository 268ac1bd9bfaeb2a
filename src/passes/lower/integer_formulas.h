// Integer ops in terms of simpler ones, at any width.
#pragma once

#include "passes/edit/math.h"

namespace sheen {

// IAddCarry and ISubBorrow.
Id expand_carry(Math& math, const Inst& inst);
// UMulExtended and SMulExtended.
Id expand_full_product(Math& math, const Inst& inst);
Id expand_min_max(Math& math, const Inst& inst);
// The three ops on bit fields, for scalars.
Id expand_bit_field(Math& math, const Inst& inst);
// BitCount, BitReverse, FindILsb and FindUMsb.
Id expand_bit_scan(Math& math, const Inst& inst);
// The five divisions and remainders, by way of UDiv. It gives none for a UDiv of 64 bits.
Id expand_division(Math& math, const Inst& inst);

}  // namespace sheen
