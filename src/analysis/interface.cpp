#include "analysis/interface.h"

#include "ir/annotations.h"
#include "ir/entry_points.h"
#include "support/small_vector.h"

namespace sheen {
namespace {

using spv::Decoration;
using Kind = InterfacePlace::Kind;

constexpr uint64_t most_locations = 1 << 16;

bool is_per_patch(const Shader& shader, Id variable, Id element) {
  const spv::BuiltIn built_in = built_in_of(shader, variable);
  return built_in == spv::BuiltIn::TessLevelOuter || built_in == spv::BuiltIn::TessLevelInner ||
         has_decoration(shader, variable, Decoration::Patch) ||
         find_member_decoration(shader, element, 0, Decoration::Patch);
}

bool has_vertex_level(const Shader& shader, spv::ExecutionModel stage, Id variable) {
  const Id type = held_type(shader, variable);
  const Mode mode = mode_of(shader, variable);
  if (shader.op(type) != Op::TypeArray || (mode != Mode::Input && mode != Mode::Output)) return false;
  switch (stage) {
    case spv::ExecutionModel::TessellationControl: return !is_per_patch(shader, variable, shader[type].operand(0));
    case spv::ExecutionModel::TessellationEvaluation:
      return mode == Mode::Input && !is_per_patch(shader, variable, shader[type].operand(0));
    case spv::ExecutionModel::Geometry: return mode == Mode::Input;
    case spv::ExecutionModel::MeshEXT:
    case spv::ExecutionModel::MeshNV:
      return mode == Mode::Output && !has_decoration(shader, variable, Decoration::PerTaskNV);
    case spv::ExecutionModel::Fragment: return has_decoration(shader, variable, Decoration::PerVertexKHR);
    default: return false;
  }
}

void apply_decoration(InterfacePlace& place, const Inst& decoration) {
  const uint32_t value = decoration.literals().back();
  if (decoration_of(decoration) == Decoration::Component) place.component = value % 4;
  if (decoration_of(decoration) == Decoration::Location) place = {Kind::Location, value, 0, place.component};
  if (decoration_of(decoration) == Decoration::BuiltIn) place = {Kind::BuiltIn, value};
}

}  // namespace

Interface::Interface(const Shader& shader) : shader_(shader) {
  for (const Id id : shader.entry_points) {
    const auto stage = model_of(shader, id);
    for (const Id variable : shader[id].operands()) {
      if (shader.op(variable) == Op::Variable && has_vertex_level(shader, stage, variable))
        per_vertex_[variable] = true;
    }
  }
  for (const Id id : shader.globals) {
    if (shader[id].has(Trait::Type)) locations_[id] = count_locations(id);
  }
}

uint32_t Interface::count_locations(Id type) const {
  if (is_scalar(shader_, scalar_type(shader_, type))) {
    const uint32_t lanes = lane_count(shader_, type);
    if (lanes > 4) return 0;
    return bit_width(shader_, type) == 64 && lanes > 2 ? 2 : 1;
  }
  uint64_t count = 0;
  if (shader_.op(type) == Op::TypeStruct) {
    for (const Id member : shader_[type].operands())
      count += locations(member) != 0 ? locations(member) : most_locations;
  } else {
    count = uint64_t{element_count(shader_, type)} * locations(element_type(shader_, type, 0));
  }
  return count < most_locations ? static_cast<uint32_t>(count) : 0;
}

Id Interface::type_of(Id variable) const {
  const Id type = held_type(shader_, variable);
  return is_per_vertex(variable) ? shader_[type].operand(0) : type;
}

InterfacePlace Interface::place_of(Id variable) const {
  InterfacePlace place;
  for (const Id id : annotations_of(shader_, variable)) {
    if (shader_.op(id) == Op::Decorate) apply_decoration(place, shader_[id]);
  }
  return place;
}

InterfacePlace Interface::part(InterfacePlace whole, Id type, uint32_t index) const {
  if (is_vector(shader_, type)) {
    whole.component += index * (bit_width(shader_, type) == 64 ? 2 : 1);
    whole.offset += whole.component / 4;
    whole.component %= 4;
    return whole;
  }
  if (shader_.op(type) != Op::TypeStruct) {
    whole.offset += index * locations(shader_[type].operand(0));
    return whole;
  }
  // A member follows the nearest one, up to itself, that has a place of its own.
  InterfacePlace place{whole.kind, whole.number};
  uint32_t anchor = 0;
  uint32_t component = 0;
  for (const Id id : annotations_of(shader_, type)) {
    const Inst& note = shader_[id];
    if (note.op != Op::MemberDecorate || note.literal(0) > index) continue;
    InterfacePlace own;
    apply_decoration(own, note);
    if (note.literal(0) == index) component |= own.component;
    if (own.kind == Kind::Unplaced || note.literal(0) < anchor) continue;
    place = own;
    anchor = note.literal(0);
  }
  place.component = component;
  place.offset = whole.offset;
  for (; anchor < index; ++anchor) place.offset += locations(shader_[type].operand(anchor));
  return place;
}

std::vector<InterfacePlace> Interface::scalars(Id variable) const {
  std::vector<InterfacePlace> places;
  if (locations(type_of(variable)) == 0) return places;
  for (std::vector<std::pair<Id, InterfacePlace>> pending{{type_of(variable), place_of(variable)}}; !pending.empty();) {
    const auto [type, place] = take_last(pending);
    if (is_scalar(shader_, type)) places.push_back(place);
    for (uint32_t index = element_count(shader_, type); index-- > 0;)
      pending.emplace_back(element_type(shader_, type, index), part(place, type, index));
  }
  return places;
}

bool shares_outputs(const Shader& shader) {
  return has_stage(shader, Stage::TessControl) || has_stage(shader, Stage::Task) || has_stage(shader, Stage::Mesh);
}

bool declares_invariant(const Shader& shader) {
  return std::ranges::any_of(shader.globals, [&](Id id) {
    return !shader[id].removed() && has_decoration_within(shader, id, {Decoration::Invariant});
  });
}

}  // namespace sheen
