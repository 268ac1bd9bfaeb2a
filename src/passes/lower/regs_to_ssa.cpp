// Turns registers back into SSA values. A write of some components becomes a shuffle of the old value and the new.
#include <vector>

#include "ir/types.h"
#include "ir/walk.h"
#include "passes/edit/ssa_builder.h"
#include "passes/lower/lowerings.h"

namespace sheen {
namespace {

using Slot = SsaBuilder::Slot;

// Gives each register a slot, and finds those that each loop writes and does not declare.
class RegisterFinder {
 public:
  RegisterFinder(Shader& shader, SsaBuilder& ssa) : shader_(shader), ssa_(ssa) {}

  void enter_block(Id block) {
    ++depth_;
    if (shader_.op(shader_[block].owner()) == Op::Loop) loops_.push_back({block, ++time_});
  }
  void leave_block(Id block) {
    --depth_;
    if (!loops_.empty() && loops_.back().first == block) loops_.pop_back();
  }
  void visit(Id id) {
    const Inst& inst = shader_[id];
    if (inst.op == Op::Register) {
      slots[id] = ssa_.add_slot(pointee_type(shader_, inst.type), inst.flags, depth_);
      registers.push_back(id);
      noted_[id] = time_;
    } else if (inst.op == Op::WriteRegister) {
      const uint32_t last_noted = std::exchange(noted_[inst.operand(0)], time_);
      for (auto loop = loops_.rbegin(); loop != loops_.rend() && loop->second > last_noted; ++loop)
        written_in[loop->first].push_back(slots.get(inst.operand(0)));
    }
  }

  std::vector<Id> registers;
  SideTable<Slot> slots;
  SideTable<std::vector<Slot>> written_in;  // by the loop's body

 private:
  Shader& shader_;
  SsaBuilder& ssa_;
  std::vector<std::pair<Id, uint32_t>> loops_;  // the open ones, and when each began
  SideTable<uint32_t> noted_;                   // by register: the loops begun up to then know of it
  uint32_t depth_ = 0;
  uint32_t time_ = 0;
};

struct RegisterPromoter {
  Shader& shader;
  SsaBuilder& ssa;
  const RegisterFinder& found;

  void enter_block(Id block) {
    ssa.enter_block(block);
    if (shader.op(shader[block].owner()) == Op::Loop) ssa.add_loop_params(block, found.written_in.get(block));
  }
  void leave_block(Id /*block*/) { ssa.leave_block(); }
  void leave(Id construct) { ssa.close_construct(construct); }

  void visit(Id id) {
    const Inst& inst = shader[id];
    if (inst.has(Trait::Construct)) ssa.open_construct(id);
    if (is_exit(inst.op)) ssa.visit_exit(id);
    if (inst.op == Op::ReadRegister) shader.replace(id, ssa.read(found.slots.get(inst.operand(0))));
    if (inst.op != Op::WriteRegister) return;
    const Slot slot = found.slots.get(inst.operand(0));
    ssa.write(slot, inst.literals().empty() ? inst.operand(1) : blend(id, ssa.read(slot)));
    shader.remove(id);
  }

  Id blend(Id write, Id old) {
    const Inst& inst = shader[write];
    const Id type = shader.type_of(old);
    const uint32_t count = lane_count(shader, type);
    SmallVector<uint32_t> lanes;
    for (uint32_t lane = 0; lane < count; ++lane)
      lanes.push_back(lane < 32 && (inst.literal(0) >> lane & 1) != 0 ? count + lane : lane);
    return Builder(shader, write).emit(Op::VectorShuffle, type, {old, inst.operand(1)}, lanes);
  }
};

}  // namespace

bool lower_regs_to_ssa(PassContext& context, Id function) {
  Shader& shader = context.shader;
  SsaBuilder ssa(shader);
  RegisterFinder found(shader, ssa);
  walk(shader, body_of(shader, function), found);
  if (found.registers.empty()) return false;
  RegisterPromoter promoter{shader, ssa, found};
  walk(shader, body_of(shader, function), promoter);
  for (const Id id : found.registers) shader.remove(id);
  return true;
}

}  // namespace sheen
