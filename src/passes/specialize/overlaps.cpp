#include "passes/specialize/overlaps.h"

#include <algorithm>
#include <map>
#include <tuple>

#include "analysis/interface.h"
#include "analysis/layout.h"
#include "ir/annotations.h"
#include "support/error.h"

namespace sheen {
namespace {

using spv::Decoration;

// From the start of each type to the end of its last scalar. A matrix counts as packed, which is enough to tell that
// an element is one too many.
using Extents = SideTable<uint64_t>;

uint64_t extent_of_array(const Shader& shader, Id type, const Extents& extents) {
  const uint64_t element = extents.get(shader[type].operand(0));
  const std::optional<uint32_t> stride = declared_stride(shader, type);
  if (!stride) return 0;
  if (element > *stride)
    fail("with these values, the elements of an array overlap: each takes {} bytes, and the stride is {}", element,
         *stride);
  return uint64_t{std::max(element_count(shader, type), 1U) - 1} * *stride + element;
}

uint64_t extent_of_struct(const Shader& shader, Id type, const Extents& extents) {
  std::map<uint32_t, uint32_t> members_by_offset;
  for (uint32_t index = 0; const MemberLayout& member : member_layouts(shader, type)) {
    if (member.offset) members_by_offset.emplace(*member.offset, index);
    ++index;
  }
  uint64_t end = 0;
  for (const auto& [offset, member] : members_by_offset) {
    if (offset < end) {
      fail("with these values, members of {} overlap: member {} starts at byte {}, and the one before it ends at {}",
           describe(shader, type), member, offset, end);
    }
    end = offset + extents.get(shader[type].operand(member));
  }
  return end;
}

void check_offsets(const Shader& shader) {
  Extents extents;
  for (const Id id : shader.globals) {
    switch (shader.op(id)) {
      case Op::TypeInt:
      case Op::TypeFloat: extents[id] = bit_width(shader, id) / 8; break;
      case Op::TypePointer: extents[id] = sizeof(uint64_t); break;
      case Op::TypeVector:
      case Op::TypeMatrix: extents[id] = element_count(shader, id) * extents.get(shader[id].operand(0)); break;
      case Op::TypeArray:
      case Op::TypeRuntimeArray: extents[id] = extent_of_array(shader, id, extents); break;
      case Op::TypeStruct: extents[id] = extent_of_struct(shader, id, extents); break;
      default: break;
    }
  }
}

void check_locations(const Shader& shader, const Interface& interface, Id entry_point) {
  constexpr uint32_t most_locations = 4096;  // far beyond any device, so not worth listing
  std::map<std::tuple<Mode, bool, uint32_t, uint32_t, uint32_t>, Id> owners;
  for (const Id variable : interface_of(shader[entry_point])) {
    if (shader.op(variable) != Op::Variable || !has_decoration(shader, variable, Decoration::Location)) continue;
    const Mode mode = mode_of(shader, variable);
    if (mode != Mode::Input && mode != Mode::Output) continue;
    if (interface.locations(interface.type_of(variable)) > most_locations) continue;
    const bool is_per_patch = has_decoration(shader, variable, Decoration::Patch);
    const uint32_t index = decoration_value(shader, variable, Decoration::Index).value_or(0);
    for (const InterfacePlace& place : interface.scalars(variable)) {
      const uint32_t location = place.number + place.offset;
      const Id owner =
          owners.try_emplace({mode, is_per_patch, index, location, place.component}, variable).first->second;
      if (owner == variable) continue;
      fail("with these values, {} and {} overlap at location {}", describe(shader, owner), describe(shader, variable),
           location);
    }
  }
}

}  // namespace

void check_arrays_fit(const Shader& shader) {
  check_offsets(shader);
  const Interface interface(shader);
  for (const Id entry_point : shader.entry_points) check_locations(shader, interface, entry_point);
}

}  // namespace sheen
