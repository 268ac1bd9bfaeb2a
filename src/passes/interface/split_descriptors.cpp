// Makes single descriptors of arrays and structs of them, one level at a time.
#include <algorithm>
#include <functional>
#include <map>

#include "analysis/layout.h"
#include "ir/annotations.h"
#include "ir/constants.h"
#include "ir/walk.h"
#include "passes/edit/declarations.h"
#include "passes/edit/index_switch.h"
#include "passes/edit/math.h"
#include "passes/interface/descriptors.h"
#include "passes/interface/variable_uses.h"
#include "passes/lower/lowerings.h"

namespace sheen {
namespace {

constexpr uint32_t most_split_descriptors = 1 << 20;
constexpr uint32_t most_descriptor_cases = 1 << 18;  // in one shader

bool is_struct_of_descriptors(const Shader& shader, Id type) {
  return shader.op(type) == Op::TypeStruct && shader.contents(type).any(Content::Handle);
}

// A pointer or a handle that is made from others without any effect, and so can be made again elsewhere.
bool is_step_to_resource(const Shader& shader, Id id) {
  const Inst& inst = shader[id];
  if (is_access_chain(inst.op) || inst.op == Op::ImageTexelPointer) return true;
  return (inst.op == Op::Load || inst.op == Op::SampledImage || inst.op == Op::Image || inst.op == Op::CopyObject) &&
         shader.contents(inst.type).any(Content::Handle | Content::LogicalPointer);
}

// Gives each use of the variables a constant first index.
class IndexSwitcher {
 public:
  IndexSwitcher(Shader& shader, Ids variables) : shader_(shader) {
    const UserLists lists(shader);
    for (const Id variable : variables) {
      is_chosen_[variable] = true;
      for (const VariableUse& use : lists.uses_of(variable)) {
        if (!use.indices.empty() && !constant_index(shader, use.indices[0]))
          redirect_use(shader, use, variable, use.indices);
      }
    }
  }

  // The walk goes on into each new switch, where the copies may have a second such index.
  bool run() {
    for_each_in_shader(shader_, [&](Id id) {
      if (shader_[id].has(Trait::Weak) || is_step_to_resource(shader_, id)) return;
      const std::vector<Id> steps = steps_to(id);
      const auto chain = std::ranges::find_if(steps, [&](Id step) { return is_chosen_at_run_time(shader_[step]); });
      if (chain != steps.end()) expand(id, steps, *chain);
    });
    if (cases_ != 0) remove_abandoned_accesses(shader_);
    return cases_ != 0;
  }

 private:
  bool is_chosen_at_run_time(const Inst& step) const {
    return is_access_chain(step.op) && is_chosen_.get(base_of(step)) && !indices_of(step).empty() &&
           !constant_index(shader_, indices_of(step)[0]);
  }

  // Each comes after those that it uses.
  std::vector<Id> steps_to(Id access) {
    std::vector<Id> steps{access};
    for (size_t next = 0; next < steps.size(); ++next) {  // NOLINT(modernize-loop-convert): the list grows
      shader_.resolve_operands(shader_[steps[next]]);
      for (const Id operand : shader_[steps[next]].operands()) {
        if (is_step_to_resource(shader_, operand)) steps.push_back(operand);
      }
    }
    std::ranges::reverse(steps);
    return steps;
  }

  void expand(Id access, const std::vector<Id>& steps, Id chain) {
    const Id variable = base_of(shader_[chain]);
    const uint32_t count = element_count(shader_, held_type(shader_, variable));
    if (count > most_descriptor_cases - cases_) {
      fail("{} is indexed at run time, and a case for each element would pass the limit of {} in a shader",
           describe_variable(shader_, variable), most_descriptor_cases);
    }
    cases_ += count;
    const Id index = indices_of(shader_[chain])[0];
    const auto access_element = [&](Builder& builder, uint32_t element) {
      std::map<Id, Id> copies;
      for (const Id step : steps) {
        const Id copy = builder.copy(step);
        for (Id& operand : shader_[copy].operands()) {
          if (copies.contains(operand)) operand = copies[operand];
        }
        const bool has_same_index = is_chosen_at_run_time(shader_[step]) && indices_of(shader_[step])[0] == index &&
                                    element < element_count(shader_, held_type(shader_, base_of(shader_[step])));
        if (has_same_index) indices_of(shader_[copy])[0] = uint_constant(shader_, element);
        copies[step] = copy;
      }
      return copies[access];
    };
    // Neighbours that take different cases would lose their derivatives.
    const bool is_query = shader_.op(access) == Op::ImageQueryLod;
    const bool is_implicit = shader_[access].has(Trait::Convergent) && in_family(shader_.op(access), Family::Sampling);
    if ((is_query || is_implicit) && std::ranges::any_of(steps, [&](Id step) { return varies(step); })) {
      if (is_query) return select_among_all(access, index, count, access_element);
      make_gradients_explicit(shader_, access);
    }
    replace_with_switch(shader_, access, index, count, access_element);
  }

  bool varies(Id step) const {
    const auto is_marked = [&](Id id) { return shader_[id].flags.any(Flag::NonUniform); };
    return is_marked(step) ||
           (is_access_chain(shader_.op(step)) && std::ranges::any_of(shader_[step].operands(), is_marked));
  }

  // For a query of the level of detail, which takes no gradients.
  template <class Make>
  void select_among_all(Id query, Id index, uint32_t count, Make make) {
    Math math(shader_, query);
    Id result = make(math, 0);
    for (uint32_t element = 1; element < count; ++element) {
      const Id own = make(math, element);
      result = math.choose(math(Op::IEqual, {index, math.integer(index, element)}), own, result);
    }
    shader_.replace(query, result);
  }

  Shader& shader_;
  SideTable<bool> is_chosen_;
  uint32_t cases_ = 0;
};

class DescriptorSplitter {
 public:
  DescriptorSplitter(PassContext& context, DescriptorSplit options)
      : context_(context), shader_(context.shader), options_(options) {}

  bool run() {
    const std::vector<Id> all = bound_variables(shader_);
    std::vector<Id> wholes;
    for (const Id variable : all) {
      origins_[variable] = site_of(shader_, variable);
      if (splits(variable)) wholes.push_back(variable);
    }
    if (wholes.empty()) return false;
    if (options_.make_room) make_room(all);
    split_all(std::move(wholes), [&](Id part) { return splits(part); });
    for (const Id variable : bound_variables(shader_)) {
      const InterfaceSite site = site_of(shader_, variable);
      const InterfaceSite& origin = origins_.get(variable);
      if (origin.element || origin.binding != site.binding) context_.moves.push_back({origin, site});
    }
    return true;
  }

  template <class Predicate>
  void split_all(std::vector<Id> wholes, Predicate splits_further) {
    while (!wholes.empty()) {
      expose_uses(context_, wholes);
      IndexSwitcher(shader_, wholes).run();
      const UserLists lists(shader_);
      std::vector<Id> parts;
      for (const Id whole : wholes) split(lists, whole, parts);
      remove_abandoned_accesses(shader_);
      std::erase_if(parts, [&](Id part) { return !splits_further(part); });
      wholes = std::move(parts);
    }
  }

 private:
  bool splits(Id variable) const {
    const Id type = held_type(shader_, variable);
    if (mode_of(shader_, variable) == Mode::AtomicCounter) return false;
    if (!is_array(shader_, type)) return options_.structs && is_struct_of_descriptors(shader_, type);
    if (!options_.arrays || element_count(shader_, type) != 0) return options_.arrays;
    if (options_.keep_unsized) return false;
    fail("{} is an array whose length is not known until specialisation or run time",
         describe_variable(shader_, variable));
  }

  uint32_t bindings_in(Id whole) {
    const auto describe = [&](Id type) {
      uint64_t count = 0;
      if (is_struct_of_descriptors(shader_, type)) {
        for (const Id member : shader_[type].operands()) count += counts_.get(member);
      } else if (is_array(shader_, type)) {
        count = uint64_t{element_count(shader_, type)} * counts_.get(shader_[type].operand(0));
      }
      counts_[type] = static_cast<uint32_t>(std::clamp<uint64_t>(count, 1, most_split_descriptors + 1));
    };
    describe_parts_first(shader_, whole, [&](Id type) { return counts_.get(type) != 0; }, describe);
    if (counts_.get(whole) > most_split_descriptors)
      fail("an array has more than {} descriptors", most_split_descriptors);
    return counts_.get(whole);
  }

  void make_room(Ids variables) {
    std::map<BindingSlot, std::vector<Id>> sharers;
    for (const Id variable : variables) sharers[slot_of(shader_, variable)].push_back(variable);
    std::map<uint32_t, uint32_t> first_free;  // by set
    for (const auto& [slot, aliases] : sharers) {
      uint32_t& free = first_free[slot.set];
      const uint32_t binding = std::max(slot.binding, free);
      for (const Id variable : aliases) {
        set_slot(shader_, variable, {slot.set, binding});
        free =
            std::max(free, shifted_number(binding, splits(variable) ? bindings_in(held_type(shader_, variable)) : 1));
      }
    }
  }

  uint32_t bindings_before(Id type, uint32_t index) {
    if (is_array(shader_, type)) return index * bindings_in(element_type(shader_, type, 0));
    uint32_t count = 0;
    for (const Id member : shader_[type].operands().first(index)) count += bindings_in(member);
    return count;
  }

  void split(const UserLists& lists, Id whole, std::vector<Id>& declared) {
    const Id type = held_type(shader_, whole);
    std::map<uint32_t, std::vector<VariableUse>> uses;  // by part
    for (VariableUse& use : lists.uses_of(whole)) {
      const uint32_t index = use.indices.empty() ? ~0U : constant_index(shader_, use.indices[0]).value_or(~0U);
      if (index >= element_count(shader_, type))
        fail("{} is used whole, or at an index that is out of bounds", describe_variable(shader_, whole));
      uses[index].push_back(std::move(use));
    }
    const InterfaceSite& origin = origins_.get(whole);
    if (uses.empty() && !origin.kind.empty()) context_.moves.push_back({origin, {}});
    for (const auto& [index, uses_of_part] : uses) {
      const uint32_t offset = bindings_before(type, index);
      const Id part = declared.emplace_back(declare_descriptor_part(shader_, whole, index, offset));
      origins_[part] = origin;
      origins_[part].element = origin.element.value_or(0) + offset;
      for (const VariableUse& use : uses_of_part) redirect_use(shader_, use, part, Ids(use.indices).subspan(1));
    }
    shader_.remove(whole);
  }

  PassContext& context_;
  Shader& shader_;
  DescriptorSplit options_;
  SideTable<InterfaceSite> origins_;
  SideTable<uint32_t> counts_;
};

}  // namespace

Id declare_descriptor_part(Shader& shader, Id variable, uint32_t index, uint32_t binding_offset) {
  const Id type = held_type(shader, variable);
  const Id part =
      add_global_variable(shader, mode_of(shader, variable), element_type(shader, type, index), {}, variable);
  copy_annotations(shader, variable, part);
  shader[part].flags = shader[variable].flags;
  if (const std::string_view name = name_of(shader, variable); !name.empty()) {
    const std::string_view member = member_name(shader, type, index);
    set_name(shader, part, member.empty() ? formatted("{}[{}]", name, index) : formatted("{}.{}", name, member));
  }
  for (const spv::Decoration number :
       {spv::Decoration::Binding, spv::Decoration::InputAttachmentIndex, spv::Decoration::Location}) {
    if (const std::optional<uint32_t> first = decoration_value(shader, part, number))
      set_decoration(shader, part, number, shifted_number(*first, binding_offset));
  }
  return part;
}

bool split_descriptors(PassContext& context, DescriptorSplit options) {
  return DescriptorSplitter(context, options).run();
}

bool switch_on_descriptor_indices(PassContext& context) {
  Shader& shader = context.shader;
  const UserLists lists(shader);
  std::vector<Id> arrays = bound_variables(shader);
  std::erase_if(arrays, [&](Id variable) {
    const Id type = held_type(shader, variable);
    const auto is_constant = [&](const VariableUse& use) {
      return !use.indices.empty() && constant_index(shader, use.indices[0]);
    };
    return !is_array(shader, type) || element_count(shader, type) == 0 ||
           std::ranges::all_of(lists.uses_of(variable), is_constant);
  });
  if (arrays.empty()) return false;
  expose_uses(context, arrays);
  IndexSwitcher(shader, arrays).run();
  return true;
}

void split_mixed_uniforms(PassContext& context) {
  const Shader& shader = context.shader;
  const auto is_mixed = [&](Id variable) {
    return is_struct_of_descriptors(shader, without_array_levels(shader, held_type(shader, variable)));
  };
  std::vector<Id> variables = global_variables(shader, modes::handle);
  std::erase_if(variables, std::not_fn(is_mixed));
  // A struct's one binding says nothing of its samplers' units, and counting on from it could reach another's.
  for (const Id variable : variables) remove_decorations(context.shader, variable, {spv::Decoration::Binding});
  DescriptorSplitter(context, {}).split_all(std::move(variables), is_mixed);
}

}  // namespace sheen
