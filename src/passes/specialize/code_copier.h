#pragma once

#include "passes/specialize/global_copier.h"

namespace sheen {

// Copies functions, folding what has become constant and leaving out what has become unreachable.
class CodeCopier {
 public:
  CodeCopier(const Blueprint& blueprint, Shader& target, GlobalCopier& globals)
      : blueprint_(blueprint), source_(blueprint.shader), target_(target), globals_(globals) {}

  // Returns the copy, with an empty body.
  Id declare(Id function);
  void define(Id function);

 private:
  struct Open {
    Id construct;
    Id copy;  // none if its one live block is spliced into the block around it
    std::span<const Id> blocks_left;
    Id position_after;
  };
  struct Arrivals {
    uint32_t count = 0;
    Id first;  // an exit of the original
  };

  // Each of these returns the next instruction to copy, or none at the end of a block.
  Id copy(Id id);
  Id copy_exit(Id id);
  Id enter_construct(Id construct);
  Id enter_only_block(Id construct, Id block);
  Id enter_next_block();
  Id leave_construct();

  Id only_live_block(const Inst& construct);
  Id fold(const Inst& inst, Id type);
  bool has_like_operands(const Inst& original) const;
  void copy_operands(Ids operands);
  void map_params(Id label, Ids values);
  Id append(Id original, Op op, Id type, Words literals);
  Id copy_with_blocks(Id owner);

  const Blueprint& blueprint_;
  const Shader& source_;
  Shader& target_;
  GlobalCopier& globals_;
  std::vector<Open> open_;
  SideTable<Arrivals> arrivals_;
  SmallVector<Id> operands_;  // of the instruction in hand
  Id position_;               // the block that is being filled
};

}  // namespace sheen
