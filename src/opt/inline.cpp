// Replaces calls with their callees' code. A callee's body becomes a scope and its returns become exits.
//
// A function with one call is moved, not copied, and its own calls are inlined where it lands, so a chain of calls
// costs no more than its length. A function with several is finished first, and then copied.
#include <vector>

#include "ir/limits.h"
#include "ir/walk.h"
#include "opt/passes.h"
#include "transform/clone.h"
#include "transform/inlined_locations.h"
#include "transform/reroute.h"

namespace sheen {
namespace {

class Inliner {
 public:
  explicit Inliner(PassContext& context)
      : context_(context), shader_(context.shader), calls_(shader_), cloner_(shader_), locations_(shader_) {}

  bool run(const std::function<void(Id)>& prepare) {
    for (const Id function : calls_.bottom_up()) {
      if (is_moved(function)) continue;
      walk(shader_, body_of(shader_, function), *this);
      if (calls_.call_count(function) == 0 || refuses_inlining(function)) continue;
      context_.analyses.keep_only({});
      if (prepare) prepare(function);
      sizes_[function] = code_size(shader_, body_of(shader_, function));
      progress_ = true;
    }
    return progress_;
  }

  void visit(Id id) {
    Inst& inst = shader_[id];
    if (id == new_scope_) {
      frames_.push_back({id, {}, 0});
      locations_.enter_call(inst.location());
    } else if (!frames_.empty()) {
      adopt(id, inst);
    }
    if (inst.op == Op::FunctionCall) inline_call(id, inst.operand(0));
  }

  void leave(Id construct) {
    if (frames_.empty() || frames_.back().scope != construct) return;
    const Frame frame = frames_.back();
    frames_.pop_back();
    locations_.leave_call();
    if (frame.return_count == 1 && frame.last_return == terminator_of(shader_, body_of(shader_, construct))) {
      inline_scope(shader_, construct);
    }
  }

 private:
  struct Frame {
    Id scope;
    Id last_return;
    uint32_t return_count = 0;
  };

  bool refuses_inlining(Id function) const {
    if ((shader_[function].literal(0) & static_cast<uint32_t>(spv::FunctionControlMask::DontInline)) == 0) return false;
    // A handle or pointer can be traced back to its variable only in the caller.
    return !shader_.contents(shader_.type_of(function)).any(Content::Handle | Content::LogicalPointer);
  }

  bool is_moved(Id function) const {
    return calls_.call_count(function) == 1 && !calls_.is_root(function) && !refuses_inlining(function);
  }

  void adopt(Id id, Inst& inst) {
    inst.set_location(locations_.inside_call(inst.location()));
    if (inst.op == Op::DebugFunctionDefinition) shader_.remove(id);
    if (inst.op != Op::Return && inst.op != Op::ReturnValue) return;
    Frame& frame = frames_.back();
    SmallVector<Id> operands;
    operands.push_back(frame.scope);
    operands.append(inst.operands());
    inst.op = Op::Exit;
    shader_.set_operands(id, operands);
    frame.last_return = id;
    ++frame.return_count;
  }

  // Leaves a function valid until the dead ones are removed.
  void hollow_out(Id function) {
    Builder builder(shader_, body_of(shader_, function));
    for (const Id type : shader_[shader_[function].operand(0)].operands().subspan(1)) builder.param(type);
    builder.emit(Op::Unreachable);
  }

  // The walk goes on with the scope that stands in the call's place.
  void inline_call(Id call, Id callee) {
    if (refuses_inlining(callee)) return;
    const bool moves = is_moved(callee);
    if (!moves && added_size_ + sizes_.get(callee) > limits::inlined_size) return;
    Inst& inst = shader_[call];
    const Id body = body_of(shader_, callee);
    Builder builder(shader_, call);
    const Id scope = builder.make_scope();
    const Id target = body_of(shader_, scope);
    if (moves) {
      replace_params(shader_, body, inst.operands().subspan(1));
      shader_.move_before(target, shader_[body].next, terminator_of(shader_, body));
      hollow_out(callee);
    } else {
      added_size_ += sizes_.get(callee);
      for (size_t index = 1; const Id param : params_of(shader_, body)) cloner_.map(param, inst.operand(index++));
      cloner_.clone_range(after_params(shader_, body), body, target);
    }
    if (shader_.op(inst.type) == Op::TypeVoid) {
      shader_.remove(call);
    } else {
      shader_.replace(call, builder.param(inst.type, inst.flags & Flag::RelaxedPrecision));
    }
    new_scope_ = scope;
    progress_ = true;
  }

  PassContext& context_;
  Shader& shader_;
  CallGraph calls_;  // as it was at the start
  Cloner cloner_;
  InlinedLocations locations_;
  SideTable<size_t> sizes_;
  std::vector<Frame> frames_;
  Id new_scope_;
  size_t added_size_ = 0;
  bool progress_ = false;
};

}  // namespace

bool inline_functions(PassContext& context, const std::function<void(Id)>& prepare) {
  if (context.shader.functions.size() == 1) return false;
  const bool progress = Inliner(context).run(prepare);
  if (!progress) return false;
  context.analyses.keep_only({});
  remove_dead_functions(context);
  return true;
}

}  // namespace sheen
