// Two variables of one shader with the same binding or location.
#include <map>

#include "analysis/interface.h"
#include "reports/lint/descriptors.h"
#include "reports/lint/rules/rules.h"

namespace sheen::linting {
namespace {

// Its dimensions and whether it has layers, which the descriptor's image view decides.
std::pair<uint32_t, uint32_t> shape_of_image(const Shader& shader, Id type) {
  const Inst& image = shader[shader.op(type) == Op::TypeSampledImage ? shader[type].operand(0) : type];
  return image.op == Op::TypeImage ? std::pair(image.literal(0), image.literal(2)) : std::pair(0U, 0U);
}

bool is_specialized(const Shader& shader) {
  return std::ranges::any_of(shader.globals, [&](Id id) {
    return shader[id].has(Trait::Constant) && has_decoration(shader, id, spv::Decoration::SpecId);
  });
}

// Shaders see one descriptor under several types on purpose. But a second name for the very same view has no use, and
// one texture does not have two shapes, unless specialisation chooses between them.
bool is_needless_alias(const Shader& shader, const Descriptor& first, const Descriptor& second) {
  const Id type = held_type(shader, first.variable);
  if (first.kind != second.kind || is_array(shader, type)) return false;
  if (first.kind == DescriptorKind::UniformBuffer) return !is_array(shader, held_type(shader, second.variable));
  const Id other = held_type(shader, second.variable);
  if (first.kind > DescriptorKind::SampledImage || is_array(shader, other)) return false;
  return type == other || (shape_of_image(shader, type) != shape_of_image(shader, other) && !is_specialized(shader));
}

}  // namespace

void check_bindings(Subject& subject) {
  const Shader& shader = subject.shader;
  std::set<std::pair<uint32_t, uint32_t>> taken;
  const std::vector<Id> resources = global_variables(shader, modes::uniform | modes::storage | modes::handle);
  if (std::ranges::all_of(resources, [&](Id id) { return taken.insert(binding_of(shader, id)).second; })) return;

  const Usage usage(shader);
  for (uint32_t entry = 0; entry < shader.entry_points.size(); ++entry) {
    std::map<std::pair<uint32_t, uint32_t>, Descriptor> owners;
    std::vector<Descriptor> descriptors = used_descriptors(shader, usage, entry);
    std::ranges::sort(descriptors, {}, [&](const Descriptor& one) {
      return std::pair(shader[shader[one.variable].location()].line, one.variable);
    });
    for (const Descriptor& second : descriptors) {
      const auto [owner, is_new] = owners.try_emplace(second.binding, second);
      const Descriptor& first = owner->second;
      if (is_new || (can_share_binding(first.kind, second.kind) && !is_needless_alias(shader, first, second))) continue;
      const std::string other = quoted_name(shader, first.variable, "another resource");
      subject.report(
          Rule::BindingClash, second.variable,
          formatted("{} has set {}, binding {}, and so has {}", quoted_name(shader, second.variable, "a resource"),
                    second.binding.first, second.binding.second, other),
          {subject.note(first.variable, formatted("{} is {}", other, names_of(first.kind).phrase))});
    }
  }
}

void check_locations(Subject& subject) {
  const Shader& shader = subject.shader;
  if (!subject.wants(Rule::LocationClash)) return;
  const Interface interface(shader);
  for (const Id entry_point : shader.entry_points) {
    // Dual-source blending has two outputs at a location, and some compilers number patches apart from vertices.
    std::map<std::tuple<Mode, uint32_t, bool, uint32_t, uint32_t>, Id> owners;
    for (const Id variable : interface_of(shader[entry_point])) {
      const Mode mode = mode_of(shader, variable);
      if (shader.op(variable) != Op::Variable || (mode != Mode::Input && mode != Mode::Output)) continue;
      const uint32_t index = decoration_value(shader, variable, spv::Decoration::Index).value_or(0);
      const bool is_patch = has_decoration(shader, variable, spv::Decoration::Patch);
      for (const InterfacePlace& place : interface.scalars(variable)) {
        if (place.kind != InterfacePlace::Kind::Location) continue;
        const uint32_t location = place.number + place.offset;
        const Id owner = owners.try_emplace({mode, index, is_patch, location, place.component}, variable).first->second;
        if (owner == variable) continue;
        const std::string other = quoted_name(shader, owner, "another variable");
        subject.report(Rule::LocationClash, variable,
                       formatted("{} overlaps {} at location {}", quoted_name(shader, variable), other, location),
                       {subject.note(owner, other + " is declared here")});
        break;
      }
    }
  }
}

}  // namespace sheen::linting
