#pragma once

#include <vector>

#include "ir/shader.h"

namespace sheen {

// Whether extracts and inserts can do an access chain's work. Only for a vector can they take an index at run time.
bool has_promotable_path(const Shader& shader, const Inst& chain);

// Finds the local variables whose address goes nowhere but to loads and stores at constant indices, and how far each
// one's value has to reach.
class PromotableVariables {
 public:
  struct Variable {
    Id id;
    bool promotable = true;
    uint32_t declared_depth = 0;
    // Set if its first access stores all of it, and every other is in that block: no value ever leaves the block.
    Id home_block;
    uint32_t home_depth = 0;
    bool accessed = false;
    uint32_t deepest_writing_loop = 0;  // the depth of its body
    uint32_t stamp = 0;

    uint32_t depth() const { return home_block ? home_depth : declared_depth; }
  };

  PromotableVariables(Shader& shader, Id function);

  // All local variables, promotable or not. An index into this list identifies one.
  const std::vector<Variable>& variables() const { return variables_; }
  // The index plus one of the variable that a deref starts from, or 0.
  uint32_t number_of(Id deref) const { return numbers_.get(deref); }
  // Whether a chain's last index, into a vector, was no constant. Promotion may since have made it any constant.
  bool has_unknown_lane(Id chain) const { return unknown_lanes_.get(chain); }
  std::span<const uint32_t> written_in(Id loop) const {
    return std::span(loop_writes_).subspan(loops_.get(loop).first, loops_.get(loop).count);
  }

  // Gives up on each variable that a loop writes and that lives outside the loop's body.
  void exclude_carried();

  // For walk().
  void enter_block(Id block);
  void leave_block(Id /*block*/) { open_blocks_.pop_back(); }
  void visit(Id id) {
    const Inst& inst = shader_[id];
    if (inst.op == Op::Variable) declare(id);
    if (inst.op == Op::Loop) enter_loop(id);
    if (any_id(inst.operands(), [&](Id operand) { return number_of(operand) != 0; })) note_uses(id);
  }
  void leave(Id construct);

 private:
  struct Range {
    uint32_t first = 0;
    uint32_t count = 0;
  };

  void declare(Id id);
  void enter_loop(Id loop);
  void note_uses(Id user);
  void note_use(Id user, size_t operand, uint32_t index);
  void note_access(Variable& variable, bool stores_all);

  Shader& shader_;
  std::vector<Variable> variables_;
  SideTable<uint32_t> numbers_;
  SideTable<bool> unknown_lanes_;
  std::vector<Id> open_blocks_;
  std::vector<uint32_t> writes_;  // in the open loops
  std::vector<uint32_t> loop_writes_;
  SideTable<Range> loops_;
  uint32_t open_loops_ = 0;
  uint32_t stamp_ = 0;
};

}  // namespace sheen
