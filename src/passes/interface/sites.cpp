#include "passes/interface/sites.h"

#include <ranges>

#include "ir/annotations.h"
#include "ir/entry_points.h"

namespace sheen {

std::vector<Id> bound_variables(const Shader& shader) {
  std::vector<Id> variables;
  for (const Id id : shader.globals) {
    if (is_global_variable(shader, id) && has_decoration(shader, id, spv::Decoration::Binding)) variables.push_back(id);
  }
  return variables;
}

BindingSlot slot_of(const Shader& shader, Id variable) {
  const auto [set, binding] = binding_of(shader, variable);
  return {set, binding};
}

// OpenGL's resources have no set, and get none unless they leave set 0.
void set_slot(Shader& shader, Id variable, BindingSlot slot) {
  const bool stays_without_set = slot.set == 0 && has_decoration(shader, variable, spv::Decoration::Binding) &&
                                 !has_decoration(shader, variable, spv::Decoration::DescriptorSet);
  if (!stays_without_set) set_decoration(shader, variable, spv::Decoration::DescriptorSet, slot.set);
  set_decoration(shader, variable, spv::Decoration::Binding, slot.binding);
}

uint32_t next_free_binding(const Shader& shader, uint32_t set) {
  uint32_t next = 0;
  for (const Id variable : bound_variables(shader)) {
    const BindingSlot slot = slot_of(shader, variable);
    if (slot.set == set) next = std::max(next, shifted_number(slot.binding, 1));
  }
  return next;
}

uint32_t shifted_number(uint32_t number, int64_t by) {
  const int64_t result = number + by;
  if (result < 0 || result > int64_t{UINT32_MAX}) fail("the number {} would become {}", number, result);
  return static_cast<uint32_t>(result);
}

std::optional<DescriptorKind> kind_of_descriptor(const Shader& shader, Id variable) {
  return descriptor_kind(shader, mode_of(shader, variable), held_type(shader, variable));
}

std::string_view interface_name(const Shader& shader, Id variable) {
  const std::string_view own = name_of(shader, variable);
  const Id type = without_array_levels(shader, held_type(shader, variable));
  return own.empty() && shader.op(type) == Op::TypeStruct ? name_of(shader, type) : own;
}

std::string describe_variable(const Shader& shader, Id variable) {
  if (const std::string_view name = interface_name(shader, variable); !name.empty()) return formatted("'{}'", name);
  if (mode_of(shader, variable) == Mode::PushConstant) return "the block of push constants";
  if (!has_decoration(shader, variable, spv::Decoration::Binding)) return describe(shader, variable);
  const BindingSlot slot = slot_of(shader, variable);
  return formatted("the resource at set {}, binding {}", slot.set, slot.binding);
}

InterfaceSite site_of(const Shader& shader, Id variable) {
  const std::optional<DescriptorKind> kind = kind_of_descriptor(shader, variable);
  InterfaceSite site{.kind = kind ? names_of(*kind).word : "push_constants",
                     .name = std::string(interface_name(shader, variable)),
                     .set = decoration_value(shader, variable, spv::Decoration::DescriptorSet),
                     .binding = decoration_value(shader, variable, spv::Decoration::Binding),
                     .location = decoration_value(shader, variable, spv::Decoration::Location)};
  for (Id type = held_type(shader, variable); is_array(shader, type); type = shader[type].operand(0))
    site.count = site.count.value_or(1) * element_count(shader, type);
  return site;
}

std::string_view stage_word(const Shader& shader, Id entry_point) {
  const std::optional<Stage> stage = stage_of(model_of(shader, entry_point));
  return stage ? stage_info(*stage).extension : "";
}

void set_decoration(Shader& shader, Id target, spv::Decoration decoration, uint32_t value) {
  if (const Id known = find_decoration(shader, target, decoration))
    shader[known].literals().back() = value;
  else
    decorate(shader, target, decoration, {value});
}

void set_member_decoration(Shader& shader, Id type, uint32_t member, spv::Decoration decoration, uint32_t value) {
  if (const Id known = find_member_decoration(shader, type, member, decoration))
    shader[known].literals().back() = value;
  else
    shader.annotate(shader.create(Op::MemberDecorate, {}, {type}, {member, static_cast<uint32_t>(decoration), value}));
}

bool remove_decorations(Shader& shader, Id target, ListView<spv::Decoration> decorations) {
  return remove_annotations_if(shader, target, [&](const Inst& note) {
    return !is_name(note.op) && std::ranges::count(decorations, decoration_of(note)) != 0;
  });
}

std::optional<uint32_t> annotated_member(const Inst& annotation) {
  if (annotation.op != Op::MemberName && !is_member_decoration(annotation.op)) return std::nullopt;
  return annotation.literal(0);
}

Id with_array_element(Shader& shader, Id arrays, Id element) {
  std::vector<Id> levels;
  for (; is_array(shader, arrays); arrays = shader[arrays].operand(0)) levels.push_back(arrays);
  for (const Id level : std::views::reverse(levels)) {
    SmallVector<Id> operands(shader[level].operands());
    operands[0] = element;
    element = shader.intern(shader.op(level), {}, operands);
  }
  return element;
}

}  // namespace sheen
