// Reads a tiny local array at a run-time index by selecting among its elements, so that the array can become values:
//
//   a[i]   =>   i == 0 ? a[0] : a[1]
//
// GPUs cannot index registers, so a driver would do this itself, late, and then optimise the whole shader once more.
#include <algorithm>
#include <vector>

#include "analysis/memory.h"
#include "ir/builder.h"
#include "ir/walk.h"
#include "passes/opt/passes.h"

namespace sheen {
namespace {

constexpr uint32_t most_selected_elements = 4;
constexpr int deepest_index_expression = 4;

bool is_tiny_local_array(const Shader& shader, const Inst& inst) {
  if (inst.op != Op::Variable || inst.flags.any(Flag::Pinned)) return false;
  if (!inst.operands().empty()) return false;  // drivers keep a constant table in memory
  const Id type = pointee_type(shader, inst.type);
  if (shader.op(type) != Op::TypeArray || element_count(shader, type) < 2 ||
      element_count(shader, type) > most_selected_elements)
    return false;
  const Id element = element_type(shader, type, 0);
  return is_scalar(shader, scalar_type(shader, element)) && type_allows(shader, element, TypeUse::Merge) &&
         type_allows(shader, element, TypeUse::Select);
}

// Drivers unroll a loop whose counter indexes a local array, which is better still.
bool may_follow_a_counter(const Shader& shader, Id value, int depth = 0) {
  const Inst& inst = shader[value];
  if (inst.op == Op::Param) return true;
  return depth < deepest_index_expression && inst.has(Trait::Componentwise) &&
         std::ranges::any_of(
             inst.operands(), [&](Id operand) { return may_follow_a_counter(shader, operand, depth + 1); });
}

class ElementSelector {
 public:
  explicit ElementSelector(Shader& shader) : shader_(shader) {}

  bool run(Id function) {
    for_each_in_function(shader_, function, [&](Id id) { survey(id); });
    // Legalisation will turn an indexed copy into one indexed input, but would interpolate each arm of a select.
    if (interpolates_a_copy_) return false;
    std::erase_if(loads_, [&](Id load) { return !is_eligible_.get(base_of(shader_[pointer_of(shader_[load])])); });
    for (const Id load : loads_) replace(load);
    for (const Id chain : chains_) {
      if (is_eligible_.get(base_of(shader_[chain]))) shader_.remove(chain);
    }
    return !loads_.empty() || std::ranges::any_of(chains_, [&](Id chain) { return shader_[chain].removed(); });
  }

 private:
  void survey(Id id) {
    const Inst& inst = shader_[id];
    if (inst.has(Trait::Weak)) return;
    interpolates_a_copy_ |= is_interpolation(inst.op) && mode_of(shader_, pointer_of(inst)) != Mode::Input;
    if (is_tiny_local_array(shader_, inst)) {
      is_eligible_[id] = true;
      uses_[id] = {.variable = id};
    }
    for (size_t index = 0; index < inst.operands().size(); ++index) {
      const Deref deref = uses_.get(inst.operand(index));
      if (deref.variable && (index != 0 || !accept_use(id, deref))) is_eligible_[deref.variable] = false;
    }
  }

  struct Deref {
    Id variable;
    bool has_unknown_index = false;
  };

  bool accept_use(Id user, const Deref& deref) {
    const Inst& inst = shader_[user];
    if (inst.op == Op::Load || inst.op == Op::Store) {
      if (deref.has_unknown_index && inst.op == Op::Load) loads_.push_back(user);
      return is_plain_access(inst) && !inst.flags.any(Flag::Pinned) &&
             (inst.op == Op::Load || !deref.has_unknown_index);
    }
    if (!is_access_chain(inst.op) || base_of(inst) != deref.variable || indices_of(inst).empty()) return false;
    const Id index = indices_of(inst).front();
    uses_[user] = {deref.variable, !is_known_constant(shader_, index)};
    if (is_known_constant(shader_, index)) return stays_in_bounds(shader_, {deref.variable, indices_of(inst).first(1)});
    chains_.push_back(user);
    return !shader_.is_global(index) && !may_follow_a_counter(shader_, index);
  }

  void replace(Id load) {
    const Inst& inst = shader_[load];
    Inst& chain = shader_[pointer_of(inst)];
    shader_.resolve_operands(chain);
    SmallVector<Id> path(indices_of(chain));
    const Id index = path[0];
    Builder builder(shader_, load);
    const auto element = [&](uint32_t position) {
      path[0] = uint_constant(shader_, position);
      return builder.load(builder.access_chain(base_of(chain), path), inst.flags);
    };
    uint32_t position = element_count(shader_, held_type(shader_, base_of(chain))) - 1;
    Id value = element(position);
    while (position-- > 0) {
      const Id candidate = element(position);
      const Id wanted = constant_of(shader_, shader_.type_of(index), position);
      const Id matches = builder.emit(Op::IEqual, bool_type(shader_), {index, wanted});
      value = builder.emit(Op::Select, inst.type, {matches, candidate, value}, {}, inst.flags);
    }
    shader_.replace(load, value);
  }

  Shader& shader_;
  SideTable<bool> is_eligible_;  // by variable
  SideTable<Deref> uses_;
  std::vector<Id> chains_;  // with a run-time index
  std::vector<Id> loads_;   // through those
  bool interpolates_a_copy_ = false;
};

}  // namespace

bool select_elements(PassContext& context, Id function) {
  const auto is_candidate = [&](const Inst& inst) { return is_tiny_local_array(context.shader, inst); };
  return context.analyses.inventory(function).holds(is_candidate) && ElementSelector(context.shader).run(function);
}

}  // namespace sheen
