// Replaces calls with their callees' code. A callee's body becomes a scope and its returns become exits.
//
// A function with one call is moved, not copied, and its own calls are inlined where it lands, so a chain of calls
// costs no more than its length. A function with several is finished first, and then copied.
#include <algorithm>
#include <utility>
#include <vector>

#include "analysis/growth.h"
#include "analysis/memory.h"
#include "ir/annotations.h"
#include "ir/control_flow.h"
#include "ir/walk.h"
#include "passes/debug/inlined_locations.h"
#include "passes/edit/clone.h"
#include "passes/edit/reroute.h"
#include "passes/opt/functions/legality.h"
#include "passes/opt/passes.h"

namespace sheen {
namespace {

// A call deeper than this stays, which leaves the other half of SPIR-V's limit to the callee's own constructs.
constexpr size_t deepest_call = limits::nesting_depth / 2;

// A parameter may be volatile or coherent although its argument is not. The argument's declaration takes that over.
void hand_over_qualifiers(Shader& shader, Id param, Id argument) {
  for (const spv::Decoration qualifier : {spv::Decoration::Volatile, spv::Decoration::Coherent}) {
    if (!has_decoration(shader, param, qualifier) || !is_pointer(shader, shader.type_of(param))) continue;
    const Id root = root_of(shader, argument);
    const bool is_declaration = shader.op(root) == Op::Variable || is_function_parameter(shader, root);
    if (!is_declaration || mode_of(shader, root) == Mode::Function || has_decoration(shader, root, qualifier)) continue;
    decorate(shader, root, qualifier);
    if (!shader.is_global(root)) shader[root].flags |= Flag::Pinned;
  }
}

class Inliner {
 public:
  Inliner(PassContext& context, FunctionSet kept)
      : context_(context),
        shader_(context.shader),
        calls_(context.analyses.take_call_graph()),
        kept_(std::move(kept)),
        cloner_(shader_),
        locations_(shader_) {}

  bool run(const FunctionAction& prepare) {
    for (const Id function : calls_.bottom_up()) {
      if (is_moved(function)) continue;
      inline_into(function);
      if (!prepare || calls_.call_count(function) == 0 || kept_.get(function)) continue;
      context_.analyses.keep_only({});
      prepare(function);
    }
    while (!left_behind_.empty()) inline_into(take_last(left_behind_));
    return progress_;
  }

  void enter_block(Id /*block*/) { height_ = std::max(height_, ++depth_); }
  void leave_block(Id /*block*/) { --depth_; }

  void visit(Id id) {
    Inst& inst = shader_[id];
    if (id == new_scope_) {
      frames_.push_back({id, {}, 0});
      locations_.enter_call(inst.location());
    } else if (!frames_.empty()) {
      adopt(id, inst);
    }
    if (inst.op == Op::FunctionCall) inline_call(id, callee_of(inst));
  }

  void leave(Id construct) {
    if (frames_.empty() || frames_.back().scope != construct) return;
    const Frame frame = take_last(frames_);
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

  void inline_into(Id function) {
    height_ = 0;
    walk(shader_, body_of(shader_, function), *this);
    heights_[function] = height_;
  }

  bool is_moved(Id function) const {
    return calls_.call_count(function) == 1 && !calls_.is_root(function) && !kept_.get(function);
  }

  bool fits_limits(Id callee) {
    if (!is_moved(callee)) return depth_ + heights_.get(callee) <= limits::nesting_depth;
    if (depth_ <= deepest_call) return true;
    // It stays for good, since the call may yet be copied.
    kept_[callee] = true;
    left_behind_.push_back(callee);
    return false;
  }

  void adopt(Id id, Inst& inst) {
    inst.set_location(locations_.inside_call(inst.location()));
    if (inst.op == Op::DebugFunctionDefinition) shader_.remove(id);
    if (inst.op != Op::Return && inst.op != Op::ReturnValue) return;
    Frame& frame = frames_.back();
    SmallVector<Id> operands{frame.scope};
    operands.append(inst.operands());
    inst.op = Op::Exit;
    shader_.set_operands(id, operands);
    frame.last_return = id;
    ++frame.return_count;
  }

  // Leaves a function valid until the dead ones are removed.
  void hollow_out(Id function) {
    Builder builder(shader_, body_of(shader_, function));
    for (const Id type : shader_[function_type_of(shader_[function])].operands().subspan(1)) builder.param(type);
    builder.emit(Op::Unreachable);
  }

  // The walk goes on with the scope that stands in the call's place.
  void inline_call(Id call, Id callee) {
    if (kept_.get(callee) || !fits_limits(callee)) return;
    const bool moves = is_moved(callee);
    Inst& inst = shader_[call];
    const Id body = body_of(shader_, callee);
    for (size_t index = 1; const Id param : params_of(shader_, body))
      hand_over_qualifiers(shader_, param, inst.operand(index++));
    Builder builder(shader_, call);
    const Id scope = builder.make_scope();
    const Id target = body_of(shader_, scope);
    if (moves) {
      replace_params(shader_, body, arguments_of(inst));
      shader_.move_before(target, shader_[body].next, terminator_of(shader_, body));
      hollow_out(callee);
    } else {
      for (size_t index = 1; const Id param : params_of(shader_, body)) cloner_.map(param, inst.operand(index++));
      cloner_.clone_range(after_params(shader_, body), body, target);
    }
    if (shader_.op(inst.type) == Op::TypeVoid) {
      shader_.remove(call);
    } else {
      shader_.replace(call, builder.param(inst.type, inst.flags & (Flag::RelaxedPrecision | Flag::NonUniform)));
    }
    new_scope_ = scope;
    progress_ = true;
  }

  PassContext& context_;
  Shader& shader_;
  CallGraph calls_;  // as it was at the start
  FunctionSet kept_;
  Cloner cloner_;
  InlinedLocations locations_;
  SideTable<size_t> heights_;    // how deep a function's blocks nest
  std::vector<Id> left_behind_;  // functions with one call that were not moved after all
  std::vector<Frame> frames_;
  size_t depth_ = 0;
  size_t height_ = 0;
  Id new_scope_;
  bool progress_ = false;
};

// DontInline gives way only where the module would not be legal.
FunctionSet find_refusing_functions(Shader& shader) {
  FunctionSet refusing;
  const auto asks = [&](Id function) { return asks_for(shader[function], spv::FunctionControlMask::DontInline); };
  if (std::ranges::none_of(shader.functions, asks)) return refusing;
  const FunctionSet illegal = find_illegal_functions(shader, CallSites(shader));
  for (const Id function : shader.functions) refusing[function] = asks(function) && !illegal.get(function);
  return refusing;
}

// Half of an exponential call tree is no better than none, so past the limit only what legality needs is copied, and
// not even that if it is too much.
void keep_within_limit(Shader& shader, const CallGraph& calls, FunctionSet& kept) {
  if (!inlining_passes_limit(shader, calls, kept)) return;
  const FunctionSet illegal = find_illegal_functions(shader, CallSites(shader));
  for (const Id function : shader.functions) kept[function] |= calls.call_count(function) > 1 && !illegal.get(function);
  if (!inlining_passes_limit(shader, calls, kept)) return;
  for (const Id function : shader.functions) kept[function] |= calls.call_count(function) > 1;
}

}  // namespace

bool inline_all_but(PassContext& context, FunctionSet kept, const FunctionAction& prepare) {
  if (context.shader.functions.size() == 1) return false;
  for (const Id function : context.shader.functions) kept[function] |= is_imported(context.shader, function);
  keep_within_limit(context.shader, context.analyses.call_graph(), kept);
  if (!Inliner(context, std::move(kept)).run(prepare)) return false;
  context.analyses.keep_only({});
  remove_dead_functions(context);
  return true;
}

bool inline_functions(PassContext& context, const FunctionAction& prepare) {
  return inline_all_but(context, find_refusing_functions(context.shader), prepare);
}

}  // namespace sheen
