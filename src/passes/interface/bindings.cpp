#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "ir/annotations.h"
#include "passes/interface/numbering.h"
#include "passes/interface/variable_uses.h"

namespace sheen {
namespace {

using SlotTable = SideTable<std::optional<BindingSlot>>;

void refuse_new_overlaps(Shader& shader, const SlotTable& wanted) {
  for (const Id entry_point : shader.entry_points) {
    std::map<BindingSlot, Id> owners;
    for (const Id variable : variables_used_by(shader, entry_point)) {
      if (!has_decoration(shader, variable, spv::Decoration::Binding)) continue;
      const BindingSlot slot = wanted.get(variable).value_or(slot_of(shader, variable));
      const Id owner = owners.try_emplace(slot, variable).first->second;
      if (slot_of(shader, owner) == slot_of(shader, variable)) continue;
      fail("{} and {} would both be at set {}, binding {}", describe_variable(shader, owner),
           describe_variable(shader, variable), slot.set, slot.binding);
    }
  }
}

bool move_descriptor(PassContext& context, Id variable, BindingSlot slot) {
  if (slot == slot_of(context.shader, variable)) return false;
  const InterfaceSite from = site_of(context.shader, variable);
  set_slot(context.shader, variable, slot);
  context.moves.push_back({from, site_of(context.shader, variable)});
  return true;
}

bool move_each_descriptor(PassContext& context, auto slot_for) {
  const std::vector<Id> variables = bound_variables(context.shader);
  std::vector<BindingSlot> slots;
  for (const Id variable : variables) slots.push_back(slot_for(variable, slot_of(context.shader, variable)));
  return move_descriptors(context, variables, slots);
}

bool answers_to(const Shader& shader, Id variable, std::string_view name) {
  const Id type = without_array_levels(shader, held_type(shader, variable));
  return name_of(shader, variable) == name || (shader.op(type) == Op::TypeStruct && name_of(shader, type) == name);
}

}  // namespace

bool move_descriptors(PassContext& context, std::span<const Id> variables, std::span<const BindingSlot> slots) {
  SlotTable wanted;
  for (size_t index = 0; index < variables.size(); ++index) wanted[variables[index]] = slots[index];
  refuse_new_overlaps(context.shader, wanted);
  bool progress = false;
  for (const Id variable : variables) progress |= move_descriptor(context, variable, *wanted.get(variable));
  return progress;
}

bool switch_descriptor_set(PassContext& context, DescriptorSetMove move) {
  Shader& shader = context.shader;
  bool progress = false;
  for (const Id id : shader.globals) {
    if (move.from == move.to || !is_global_variable(shader, id)) continue;
    if (decoration_value(shader, id, spv::Decoration::DescriptorSet) != move.from) continue;
    const InterfaceSite from = site_of(shader, id);
    set_decoration(shader, id, spv::Decoration::DescriptorSet, move.to);
    context.moves.push_back({from, site_of(shader, id)});
    progress = true;
  }
  return progress;
}

bool remap_bindings(PassContext& context, const std::vector<BindingRule>& rules) {
  const Shader& shader = context.shader;
  for (const BindingRule& rule : rules) {
    const auto is_named = [&](Id variable) { return answers_to(shader, variable, rule.name); };
    if (!rule.name.empty() && std::ranges::none_of(bound_variables(shader), is_named))
      fail("no resource with a binding is named '{}'", rule.name);
  }
  return move_each_descriptor(context, [&](Id variable, BindingSlot slot) {
    std::optional<BindingSlot> by_binding;
    BindingSlot by_set = slot;
    for (const BindingRule& rule : rules) {
      if (!rule.name.empty()) {
        if (answers_to(shader, variable, rule.name)) return rule.to;
      } else if (rule.is_whole_set) {
        if (rule.from.set == slot.set) by_set.set = rule.to.set;
      } else if (rule.from == slot) {
        by_binding = rule.to;
      }
    }
    return by_binding.value_or(by_set);
  });
}

bool shift_bindings(PassContext& context, const BindingShift& shift) {
  return move_each_descriptor(context, [&](Id variable, BindingSlot slot) {
    const std::optional<DescriptorKind> kind = kind_of_descriptor(context.shader, variable);
    const bool is_chosen = shift.kinds.empty() || (kind && std::ranges::count(shift.kinds, *kind) != 0);
    if (!is_chosen || shift.set.value_or(slot.set) != slot.set) return slot;
    return BindingSlot{shifted_number(slot.set, shift.sets_by), shifted_number(slot.binding, shift.by)};
  });
}

bool compact_bindings(PassContext& context, BindingCompaction options) {
  std::map<BindingSlot, BindingSlot> compacted;
  for (const Id variable : bound_variables(context.shader)) compacted[slot_of(context.shader, variable)] = {};
  std::optional<uint32_t> last_set;
  uint32_t sets = 0;
  uint32_t binding = 0;
  for (auto& [from, to] : compacted) {
    if (std::exchange(last_set, from.set) != from.set) {
      ++sets;
      binding = 0;
    }
    to = {options.sets ? sets - 1 : from.set, binding++};
  }
  return move_each_descriptor(context, [&](Id /*variable*/, BindingSlot slot) { return compacted.at(slot); });
}

// Each descriptor keeps its place in one order: by binding, with samplers last. So it only has to follow its neighbour
// in each entry point that uses it.
bool resolve_binding_conflicts(PassContext& context, ConflictResolution options) {
  Shader& shader = context.shader;
  std::vector<Id> variables = bound_variables(shader);
  SideTable<uint32_t> rank;  // among those at one binding; aliases share it
  for (std::map<std::pair<BindingSlot, uint32_t>, uint32_t> ranks; const Id variable : variables) {
    const auto kind = static_cast<uint32_t>(kind_of_descriptor(shader, variable).value_or(DescriptorKind::Heap));
    const std::pair key(slot_of(shader, variable), options.keep_aliases ? kind : variable.index);
    rank[variable] = ranks.try_emplace(key, static_cast<uint32_t>(ranks.size())).first->second;
  }
  std::ranges::stable_sort(variables, {}, [&](Id variable) {
    return std::tuple(slot_of(shader, variable), kind_of_descriptor(shader, variable) == DescriptorKind::Sampler,
                      rank.get(variable));
  });
  std::map<uint32_t, std::set<Id>> users;  // the entry points, by rank
  for (const Id entry_point : shader.entry_points) {
    for (const Id variable : variables_used_by(shader, entry_point)) {
      if (has_decoration(shader, variable, spv::Decoration::Binding)) users[rank.get(variable)].insert(entry_point);
    }
  }
  for (const Id variable : variables) {
    std::set<Id>& own = users[rank.get(variable)];
    if (own.empty() && options.unused) own.insert(shader.entry_points.begin(), shader.entry_points.end());
  }

  std::map<std::pair<Id, uint32_t>, uint32_t> first_free;  // by entry point and set
  std::map<uint32_t, BindingSlot> slots;                   // by rank
  bool progress = false;
  for (const Id variable : variables) {
    const auto [found, is_new] = slots.try_emplace(rank.get(variable), slot_of(shader, variable));
    BindingSlot& slot = found->second;
    if (is_new) {
      for (const Id user : users[found->first]) slot.binding = std::max(slot.binding, first_free[{user, slot.set}]);
      for (const Id user : users[found->first]) first_free[{user, slot.set}] = shifted_number(slot.binding, 1);
    }
    progress |= move_descriptor(context, variable, slot);
  }
  return progress;
}

}  // namespace sheen
