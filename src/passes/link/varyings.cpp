#include "passes/link/varyings.h"

#include <algorithm>

#include "analysis/interface.h"
#include "ir/annotations.h"
#include "ir/glsl_type_name.h"
#include "ir/strings.h"
#include "passes/edit/declarations.h"

namespace sheen::linking {
namespace {

using spv::Decoration;

// Whether a variable does nothing by having this decoration, beyond passing a value on. Sample turns on sample shading,
// and Offset transform feedback.
bool only_passes_on(const Inst& annotation) {
  switch (const Decoration decoration = decoration_of(annotation)) {
    case Decoration::Location:
    case Decoration::Component:
    case Decoration::XfbBuffer:
    case Decoration::XfbStride:
    case Decoration::UserSemantic: return true;
    case Decoration::Stream: return annotation.literals().back() == 0;
    default: return qualifier(decoration) != 0;
  }
}

class Declarations {
 public:
  explicit Declarations(Varyings& varyings) : found_(varyings), shader_(varyings.shader), interface_(shader_) {}

  void add(Id variable) {
    const Id type = interface_.type_of(variable);
    const Id block = without_array_levels(shader_, type);
    if (has_decoration(shader_, variable, Decoration::BuiltIn) ||
        find_member_decoration(shader_, block, 0, Decoration::BuiltIn))
      return;
    Leaf whole{.varying = found_.all.size(), .type = type, .name = std::string(name_of(shader_, variable))};
    if (whole.name.empty()) whole.name = name_of(shader_, block);
    if (found_.numbers.count(type) == 0 || has_decoration(shader_, variable, Decoration::PerViewNV)) {
      fail<UnknownPlaces>("{} has a size that is not known or is too large",
                          whole.name.empty() ? "a variable" : formatted("'{}'", whole.name));
    }
    Varying& varying = found_.all.emplace_back(Varying{.variable = variable,
                                                       .first = static_cast<uint32_t>(found_.scalars.size()),
                                                       .count = found_.numbers.count(type),
                                                       .is_plain = is_scalar(shader_, scalar_type(shader_, type))});
    if (interface_.is_per_vertex(variable)) varying.vertices = shader_[held_type(shader_, variable)].operand(1);
    if (shader_[variable].flags.any(Flag::RelaxedPrecision)) whole.qualifiers = qualifier(Decoration::RelaxedPrecision);
    for (const Id id : annotations_of(shader_, variable)) {
      if (!is_name(shader_.op(id))) note(whole, shader_[id]);
    }
    add_leaves(whole, interface_.place_of(variable));
    varying.is_whole =
        varying.is_kept || !shader_[variable].operands().empty() || !type_allows(shader_, type, TypeUse::Constant);
  }

 private:
  void note(Leaf& part, const Inst& annotation) {
    part.qualifiers |= qualifier(decoration_of(annotation));
    found_.all.back().is_kept |= !only_passes_on(annotation);
  }

  void add_leaves(Leaf part, InterfacePlace place) {
    if (!is_scalar(shader_, scalar_type(shader_, part.type))) {
      for (uint32_t index = 0; index < element_count(shader_, part.type); ++index)
        add_leaves(element_of(part, index), interface_.part(place, part.type, index));
      return;
    }
    if (place.kind != InterfacePlace::Kind::Location)
      throw StageError(found_.stage, formatted("{} has no location", describe(shader_, found_.all.back().variable)));
    part.first = static_cast<uint32_t>(found_.scalars.size());
    part.lanes = lane_count(shader_, part.type);
    part.location = place.number + place.offset;
    part.component = place.component;
    found_.scalars.resize(part.first + part.lanes, {.leaf = found_.leaves.size()});
    found_.leaves.push_back(std::move(part));
  }

  Leaf element_of(const Leaf& whole, uint32_t index) {
    Leaf part = whole;
    part.type = element_type(shader_, whole.type, index);
    std::string suffix = formatted("[{}]", index);
    for (const Id id : annotations_of(shader_, whole.type)) {
      const Inst& annotation = shader_[id];
      if (annotation.op == Op::MemberName && annotation.literal(0) == index)
        suffix = formatted(".{}", string_in(annotation.literals().subspan(1)));
      if (is_member_decoration(annotation.op) && annotation.literal(0) == index) note(part, annotation);
    }
    if (!part.name.empty()) part.name += suffix;
    return part;
  }

  Varyings& found_;
  const Shader& shader_;
  Interface interface_;
};

}  // namespace

Varyings::Varyings(Stage& owner, Mode of_mode) : stage(owner), shader(owner.shader), mode(of_mode), numbers(shader) {
  Declarations declarations(*this);
  SideTable<bool> is_listed;
  for (const Id id : shader[shader.entry_points[0]].operands()) is_listed[id] = true;
  for (const Id id : shader.globals) {
    if (is_listed.get(id) && shader.op(id) == Op::Variable && mode_of(shader, id) == mode) declarations.add(id);
  }
  survey_accesses(*this);
}

bool Varyings::is_read(const Varying& varying) const {
  return std::ranges::any_of(std::span(scalars).subspan(varying.first, varying.count), &Scalar::is_read);
}

std::string Varyings::describe(const Leaf& leaf) const {
  std::string text = mode == Mode::Input ? "input " : "output ";
  if (!leaf.name.empty()) text += formatted("'{}' ", leaf.name);
  text += "(";
  if (leaf.qualifiers & qualifier(Decoration::Patch)) text += "per-patch ";
  if (leaf.qualifiers & qualifier(Decoration::PerPrimitiveEXT)) text += "per-primitive ";
  text += formatted("{} at location {}", glsl_type_name(shader, leaf.type), leaf.location);
  return text + (leaf.component == 0 ? ")" : formatted(", component {})", leaf.component));
}

}  // namespace sheen::linking
