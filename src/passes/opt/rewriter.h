// What the parts of the `simplify` walk share.
#pragma once

#include "ir/builder.h"
#include "support/side_table.h"
#include "support/small_vector.h"

namespace sheen {

// A rewrite looks at one instruction and returns the value that replaces it, or none. It builds any new instructions
// with the Rewriter, which stands just before the old one; the walk then visits those too. Returning the instruction
// itself means that it was changed in place, and the rewrites are tried on it again. No rewrite sees a Pinned
// instruction.
//
// The operands of the instruction, and theirs in turn, are up to date and already simplified.
class Rewriter : public Builder {
 public:
  Rewriter(Shader& shader, Id position, const SideTable<uint32_t>& use_counts)
      : Builder(shader, position), use_counts_(use_counts) {}

  // Whether rewriting the one user of `value` would leave it dead. This is an estimate, for judging profit only.
  // `mentions` is how often that user names it.
  bool has_one_use(Id value, uint32_t mentions = 1) {
    if (use_counts_.get(value) <= mentions || shader().is_global(value)) return true;
    met_other_uses_ = true;
    return false;
  }
  // Whether has_one_use has said no. A rewrite that was turned down may then pay once those uses have gone.
  bool met_other_uses() const { return met_other_uses_; }

 private:
  const SideTable<uint32_t>& use_counts_;
  bool met_other_uses_ = false;
};

// Evaluates an arithmetic instruction whose operands are known constants.
Id fold_constants(Rewriter& rewriter, Id id);
// Applies the first one-line rule of src/passes/opt/rules that matches.
Id apply_rules(Rewriter& rewriter, Id id);
// Looks through extracts, inserts, constructs and shuffles.
Id rewrite_composites(Rewriter& rewriter, Id id);
// Forwards copies, and makes each access chain start at its root.
Id rewrite_copies(Rewriter& rewriter, Id id);

}  // namespace sheen
