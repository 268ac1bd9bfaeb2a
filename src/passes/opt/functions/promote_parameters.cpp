// Passes values in place of pointers to local variables, which is how front ends pass every argument. The callee works
// on a copy, and returns it as a further result if it writes it. Both sides can then promote their variables.
#include <algorithm>

#include "analysis/memory.h"
#include "ir/annotations.h"
#include "ir/control_flow.h"
#include "ir/walk.h"
#include "passes/opt/functions/call_sites.h"
#include "passes/opt/functions/functions.h"
#include "passes/opt/functions/signature.h"
#include "passes/opt/promotable_variables.h"

namespace sheen {
namespace {

struct Access {
  bool written = false;
  bool needs_memory = false;  // its address is used, or it is an array that is indexed at run time
};

class ParameterPromoter {
 public:
  ParameterPromoter(Shader& shader, Id function, std::span<const CallSite> sites)
      : shader_(shader), function_(function), sites_(sites), params_(parameters_of(shader, function)) {}

  bool run() {
    if (std::ranges::none_of(params_, [&](Id param) { return points_to_local(param); })) return false;
    for_each_in_function(shader_, function_, [&](Id id) { survey(shader_[id]); });
    const bool writes = std::ranges::any_of(params_, [&](Id param) { return accesses_.get(param).written; });
    if (writes && !std::ranges::all_of(sites_, [&](CallSite site) { return passes_distinct_variables(site); }))
      return false;
    for (size_t index = 0; index < params_.size(); ++index) {
      if (!can_promote(index)) continue;
      promoted_.push_back(index);
      if (accesses_.get(params_[index]).written) outputs_.push_back(index);
    }
    if (promoted_.empty() || (!outputs_.empty() && !can_join_result())) return false;
    const bool had_result = shader_.op(shader_.type_of(function_)) != Op::TypeVoid;
    rewrite_callee(had_result);
    for (const CallSite site : sites_) rewrite_call(site.call, had_result);
    return true;
  }

 private:
  bool points_to_local(Id value) const {
    return is_pointer(shader_, shader_.type_of(value)) && mode_of(shader_, value) == Mode::Function;
  }

  void survey(const Inst& user) {
    if (user.has(Trait::Weak)) return;
    for (size_t index = 0; index < user.operands().size(); ++index) {
      const Id root = root_of(shader_, user.operand(index));
      if (shader_.op(root) != Op::Param || !points_to_local(root)) continue;
      Access& access = accesses_[root];
      if (index == 0 && is_access_chain(user.op)) {
        access.needs_memory |= !has_promotable_path(shader_, user);
      } else if (index == 0 && (user.op == Op::Load || user.op == Op::Store) && is_plain_access(user)) {
        access.written |= user.op == Op::Store;
      } else {
        access = {.written = true, .needs_memory = true};
      }
    }
  }

  // The caller's own parameters may overlap each other, but never its variables.
  bool passes_distinct_variables(CallSite site) const {
    SmallVector<Id> roots;
    for (size_t index = 0; index < params_.size(); ++index) {
      if (!points_to_local(params_[index])) continue;
      const Id root = root_of(shader_, argument_of(shader_, site.call, index));
      if (shader_.op(root) != Op::Variable && !is_function_parameter(shader_, root)) return false;
      roots.push_back(shader_.op(root) == Op::Variable ? root : Id{});
    }
    std::ranges::sort(roots);
    return std::ranges::adjacent_find(roots) == roots.end();
  }

  bool can_promote(size_t index) const {
    const Id param = params_[index];
    if (!points_to_local(param) || accesses_.get(param).needs_memory || shader_[param].flags.any(Flag::Pinned))
      return false;
    const Id type = held_type(shader_, param);
    return type && can_be_member(type) && std::ranges::none_of(sites_, [&](CallSite site) {
             return shader_[root_of(shader_, argument_of(shader_, site.call, index))].flags.any(Flag::Pinned);
           });
  }

  bool can_be_member(Id type) const {
    return type_allows(shader_, type, TypeUse::Store) && !shader_.contents(type).any(Content::Exotic);
  }

  bool can_join_result() const {
    const Id type = shader_.type_of(function_);
    return shader_.op(type) == Op::TypeVoid || can_be_member(type);
  }

  // Returns the local variable that takes the parameter's place.
  Id copy_in(Builder& builder, Id param) {
    const Id type = held_type(shader_, param);
    const Flags precision = shader_[param].flags & Flag::RelaxedPrecision;
    const Id value = Builder(shader_, param).param(type, precision);
    copy_name(shader_, param, value);
    if (has_decoration(shader_, param, spv::Decoration::AliasedPointer) ||
        has_decoration(shader_, param, spv::Decoration::RestrictPointer)) {
      decorate(shader_, value, spv::Decoration::Aliased);
    }
    const Id local = builder.variable(type);
    shader_[local].flags = precision;
    builder.store(local, value);
    shader_.replace(param, local);
    return local;
  }

  void rewrite_callee(bool had_result) {
    Builder entry(shader_, start_of(shader_, function_));
    for (const size_t index : promoted_) params_[index] = copy_in(entry, params_[index]);
    SmallVector<Id> types;
    if (had_result) types.push_back(shader_.type_of(function_));
    for (const size_t index : outputs_) types.push_back(held_type(shader_, params_[index]));
    const Id result_type = result_type_for(shader_, types);
    for (const Id exit : returns_of(shader_, function_)) {
      Builder builder(shader_, exit);
      SmallVector<Id> values(shader_[exit].operands());
      for (const size_t index : outputs_) values.push_back(builder.load(params_[index]));
      set_results(builder, result_type, values);
    }
    update_signature(shader_, function_, result_type);
  }

  void rewrite_call(Id call, bool had_result) {
    shader_.resolve_operands(shader_[call]);
    const std::span<const Id> pointers = arguments_of(shader_[call]);
    Builder builder(shader_, call);
    SmallVector<Id> arguments(pointers);
    for (const size_t index : promoted_) arguments[index] = builder.load(pointers[index]);
    size_t next = had_result ? 1 : 0;
    const SmallVector<Id> results = emit_call(builder, function_, arguments, next + outputs_.size());
    for (const size_t index : outputs_) builder.store(pointers[index], results[next++]);
    had_result ? shader_.replace(call, results[0]) : shader_.remove(call);
  }

  Shader& shader_;
  Id function_;
  std::span<const CallSite> sites_;
  std::vector<Id> params_;
  SideTable<Access> accesses_;
  std::vector<size_t> promoted_;  // indices of parameters
  std::vector<size_t> outputs_;   // those of them that are written
};

}  // namespace

// Callees go first, so that a pointer which is only handed on becomes a load and a store.
bool promote_parameters(PassContext& context) {
  const CallSites sites(context.shader);
  bool progress = false;
  for (const Id function : sites.graph().bottom_up()) {
    if (sites.may_change_signature(function))
      progress |= ParameterPromoter(context.shader, function, sites.of(function)).run();
  }
  return progress;
}

}  // namespace sheen
