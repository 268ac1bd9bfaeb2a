#pragma once

#include "passes/opt/rewriter.h"

namespace sheen::rules {

// Removes Bitcasts that only change signedness, where the instruction that makes or takes the value does not care. One
// rule for each op and operand would say the same.
Id absorb_sign_casts(Rewriter& rewriter, Id id);

}  // namespace sheen::rules
