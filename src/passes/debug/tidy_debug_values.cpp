#include "passes/debug/debug_edits.h"

#include <ankerl/unordered_dense.h>

#include <algorithm>

#include "ir/constants.h"
#include "ir/types.h"
#include "ir/visibility.h"
#include "ir/walk.h"

namespace sheen {
namespace {

class Tidier {
 public:
  explicit Tidier(Shader& shader) : shader_(shader) {}

  void enter_block(Id block) {
    visibility_.enter_block(block);
    stretch_start_ = ++time_;
  }
  void leave_block(Id /*block*/) {
    visibility_.leave_block();
    stretch_start_ = ++time_;
  }

  void visit(Id id) {
    visibility_.define(id);
    if (shader_.op(id) == Op::DebugValue) tidy(id);
    if (!shader_[id].has(Trait::Weak)) ++time_;
  }

 private:
  struct Note {
    Id id;
    uint32_t time = 0;
  };

  bool can_be_shown(Id value) const {
    const Inst& inst = shader_[value];
    if (inst.removed() || (!shader_.is_global(value) && !visibility_.is_visible(value))) return false;
    return inst.op != Op::SampledImage;
  }

  bool describe_same_part(const Inst& first, const Inst& second) const {
    return std::ranges::equal(first.operands().subspan(2), second.operands().subspan(2));
  }

  void tidy(Id id) {
    Inst& inst = shader_[id];
    // A variable has one copy for each call that its function was inlined at.
    Note& last = last_notes_[pair_key(inst.operand(0), shader_[inst.location()].inlined_at)];
    if (!can_be_shown(inst.operand(1))) inst.operand(1) = undef(shader_, bool_type(shader_));
    const bool is_unknown = is_undef(shader_, inst.operand(1));
    if (!last.id) {
      is_unknown ? shader_.remove(id) : void(last = {id, time_});
      return;
    }
    if (const Inst& earlier = shader_[last.id]; describe_same_part(earlier, inst)) {
      const bool still_holds = last.time >= stretch_start_ || (is_unknown && visibility_.is_visible(last.id));
      if (still_holds && earlier.operand(1) == inst.operand(1)) {
        shader_.remove(id);
        return;
      }
      if (last.time == time_) shader_.remove(last.id);
    }
    last = {id, time_};
  }

  Shader& shader_;
  Visibility visibility_;
  ankerl::unordered_dense::map<uint64_t, Note> last_notes_;
  uint32_t time_ = 0;           // advances with each instruction of code
  uint32_t stretch_start_ = 0;  // since when no other path has joined
};

}  // namespace

void tidy_debug_values(Shader& shader, Id function) {
  Tidier tidier(shader);
  walk(shader, body_of(shader, function), tidier);
}

}  // namespace sheen
