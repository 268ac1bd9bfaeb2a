// Moves the structs and arrays that are too large for registers, or whose length awaits specialisation, from SSA values
// into variables. Each such value gets a home: a place that holds it for as long as it is visible.
#include <algorithm>
#include <optional>

#include "analysis/memory.h"
#include "ir/walk.h"
#include "passes/edit/declarations.h"
#include "passes/lower/aggregates.h"
#include "passes/lower/lowerings.h"
#include "passes/lower/plain_types.h"
#include "passes/lower/split_params.h"

namespace sheen {
namespace {

bool only_moves_values(Op op) {
  return op == Op::Load || op == Op::Store || op == Op::CompositeExtract || op == Op::CompositeInsert ||
         op == Op::CompositeConstruct || op == Op::CopyObject || op == Op::CopyLogical || op == Op::Select ||
         op == Op::Param || op == Op::Block || is_exit(op);
}

class LargeValues {
 public:
  LargeValues(PassContext& context, Id function)
      : context_(context), shader_(context.shader), function_(function), counts_(shader_), memory_(shader_) {}

  bool run() {
    if (!can_lower()) return false;
    plain_.emplace(shader_);
    pass_params_through_variables();
    context_.analyses.keep_only({});
    uses_ = context_.analyses.take_use_counts(function_);
    walk(shader_, body_of(shader_, function_), *this);
    for (const Id value : obsolete_) shader_.remove(value);
    return true;
  }

  void enter_block(Id /*block*/) { ++stretch_; }
  void leave_block(Id /*block*/) { ++stretch_; }

  void visit(Id id) {
    const Inst& inst = shader_[id];
    if (!only_moves_values(inst.op) || inst.op == Op::Param) return;
    Math math(shader_, id);
    if (is_large(id)) {
      homes_[id] = make_home(math, id);
      obsolete_.push_back(id);
    } else if (inst.op == Op::Store && is_large(stored_value(inst))) {
      put(math, pointer_of(inst), stored_value(inst), access_operands(inst, false));
      shader_.remove(id);
    } else if (inst.op == Op::CompositeExtract && is_large(inst.operand(0))) {
      const Id part = math.load(part_of(math, home_of(math, inst.operand(0)), inst.literals()), inst.flags);
      shader_.replace(id, with_layout_of(math, inst.type, part));
    }
  }

 private:
  struct Home {
    Id place;
    uint32_t owned_in = 0;  // the stretch of code that made it, if it is a variable that serves no other value
  };

  bool is_large(Id value) {
    const Id type = shader_.type_of(value);
    return !counts_.is_small(type) && can_take_apart(shader_, type);
  }

  static Id with_layout_of(Math& math, Id type, Id value) {
    return math.type_of(value) == type ? value : math.emit(Op::CopyLogical, type, {value});
  }

  Id new_variable(Builder builder, Id type) { return builder.variable(plain_->twin_of(type)); }

  // Calls and the like need their values whole.
  bool can_lower() {
    bool found = false;
    bool possible = true;
    for_each_in_function(shader_, function_, [&](Id id) {
      const Inst& inst = shader_[id];
      const bool involved = is_large(id) || (inst.op == Op::Store && is_large(stored_value(inst))) ||
                            (inst.op == Op::CompositeExtract && is_large(inst.operand(0)));
      found |= involved;
      if (only_moves_values(inst.op) || inst.op == Op::Variable || inst.has(Trait::Weak | Trait::Componentwise)) return;
      possible &= !involved && std::ranges::none_of(inst.operands(), [&](Id operand) { return is_large(operand); });
    });
    for (const Id param : params_of(shader_, body_of(shader_, function_))) possible &= !is_large(param);
    return found && possible;
  }

  // These accesses may differ from their variable in layout, until the walk turns them into copies.
  void pass_params_through_variables() {
    SideTable<Id> variables;
    split_params(
        shader_, function_,
        {[&](Id param, ParamSplit::Parts& /*types*/) { return is_large(param); },
         [&](Math& math, Id param, Id value, ParamSplit::Parts& /*parts*/) { math.store(variables[param], value); },
         [&](Math& math, Id param, Ids /*parts*/) {
           variables[param] = new_variable({shader_, start_of(shader_, function_)}, math.type_of(param));
           return math.emit(Op::Load, math.type_of(param), {variables[param]});
         }});
  }

  Id home_of(Math& math, Id value) {
    if (is_undef(shader_, value)) return new_variable(math, shader_.type_of(value));
    Id& place = homes_[value].place;
    if (place) return place;
    const Id constant = plain_->twin_of(value);
    return place = add_global_variable(shader_, Mode::Private, shader_.type_of(constant), constant);
  }

  static Id part_of(Math& math, Id place, std::span<const uint32_t> path) {
    SmallVector<Id> indices;
    for (const uint32_t index : path) indices.push_back(math.word(index));
    return math.part_of(place, indices);
  }

  void put(Math& math, Id place, Id value, const AccessOperands& writing = {}) {
    if (!is_large(value)) {
      math.store(place, with_layout_of(math, held_type(shader_, place), value));
    } else if (!is_undef(shader_, value)) {
      emit_copy(math, counts_, place, home_of(math, value), writing);
    }
  }

  // An insert may overwrite the value that nothing else uses, unless a loop could bring it back.
  Home home_for_insert(Math& math, Id whole) {
    if (uses_.get(whole) == 1 && homes_.get(whole).owned_in == stretch_) return homes_.get(whole);
    const Id place = new_variable(math, shader_.type_of(whole));
    put(math, place, whole);
    return {place, stretch_};
  }

  void choose(Math& math, Id place, const Inst& select) {
    const Id branch = math.make_if(select.operand(0));
    for (size_t arm = 1; arm <= 2; ++arm) {
      math.move_to(shader_[branch].operand(arm));
      math.move_to(math.exit(branch));
      put(math, place, select.operand(arm));
    }
  }

  Home make_home(Math& math, Id id) {
    const Inst& inst = shader_[id];
    const Id first = inst.operand(0);
    if (inst.op == Op::CopyObject) return {home_of(math, first)};
    if (inst.op == Op::CompositeExtract) return {part_of(math, home_of(math, first), inst.literals())};
    if (inst.op == Op::Load && inst.literals().empty() && held_type(shader_, first) && memory_.root(first).immutable)
      return {first};
    if (inst.op == Op::CompositeInsert) {
      const Home home = home_for_insert(math, inst.operand(1));
      put(math, part_of(math, home.place, inst.literals()), first);
      return home;
    }
    const Id place = new_variable(math, inst.type);
    if (inst.op == Op::Load) emit_copy(math, counts_, place, first, {}, access_operands(inst, true));
    if (inst.op == Op::CopyLogical) put(math, place, first);
    if (inst.op == Op::Select) choose(math, place, inst);
    for (uint32_t index = 0; inst.op == Op::CompositeConstruct && index < inst.operands().size(); ++index)
      put(math, part_of(math, place, std::span(&index, 1)), inst.operand(index));
    return {place, stretch_};
  }

  PassContext& context_;
  Shader& shader_;
  Id function_;
  ScalarCounts counts_;
  sheen::MemoryModel memory_;
  std::optional<PlainTypes> plain_;
  UseCounts uses_;
  SideTable<Home> homes_;
  std::vector<Id> obsolete_;
  uint32_t stretch_ = 0;
};

}  // namespace

bool lower_large_values(PassContext& context, Id function) { return LargeValues(context, function).run(); }

}  // namespace sheen
