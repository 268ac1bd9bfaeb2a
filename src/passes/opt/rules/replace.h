#pragma once

#include "passes/opt/rules/match.h"

namespace sheen::rules {

// Builds the right side of a matched rule. None if a condition fails, if the types do not fit, or if it does not pay.
Id build_replacement(Rewriter& rewriter, const Rule& rule, const Match& match);

struct Applied {
  Id value;
  const Rule* rule = nullptr;
};
// The part of apply_rules that the .rules files define.
Applied apply_best_rule(Rewriter& rewriter, Id id);

// Removes Bitcasts that only change signedness, where the instruction that makes or takes the value does not care. One
// rule for each op and operand would say the same.
Id absorb_sign_casts(Rewriter& rewriter, Id id);

}  // namespace sheen::rules
