// Turns an access to a local array of resources at a run-time index into a switch over accesses at constant ones. The
// array can then be promoted, which succeeds if the elements that are used come from one descriptor array.
#include "analysis/memory.h"
#include "ir/annotations.h"
#include "ir/walk.h"
#include "passes/edit/index_switch.h"
#include "passes/legalize/illegal.h"
#include "passes/legalize/legalize.h"

namespace sheen {
namespace {

constexpr uint32_t most_cases = 64;

void expand(Shader& shader, Id access, size_t position, uint32_t count) {
  const Inst& inst = shader[access];
  const Inst& chain = shader[pointer_of(inst)];
  const Id index = chain.operand(position);
  const Id result = replace_with_switch(shader, access, index, count, [&](Builder& inside, uint32_t element) {
    const Id deref = inside.copy(pointer_of(inst));
    shader[deref].operand(position) = uint_constant(shader, element);
    const Id copy = inside.copy(access);
    pointer_of(shader[copy]) = deref;
    return copy;
  });
  if (!result) return;
  shader[result].flags |= (chain.flags | shader[index].flags) & Flag::NonUniform;
  if (must_be_traced(shader, shader.type_of(result))) copy_annotations(shader, base_of(chain), result);
}

bool expand_first_unknown_index(Shader& shader, Id access) {
  const Place place = place_of(shader, pointer_of(shader[access]));
  if (shader.op(place.root) != Op::Variable || shader.is_global(place.root)) return false;
  Id type = held_type(shader, place.root);
  for (size_t level = 0; level < place.path.size() && must_be_traced(shader, type); ++level) {
    if (const std::optional<uint32_t> known = constant_index(shader, place.path[level])) {
      type = element_type(shader, type, *known);
      continue;
    }
    const uint32_t count = element_count(shader, type);
    if (count == 0 || count > most_cases) return false;
    expand(shader, access, level + 1, count);
    return true;
  }
  return false;
}

}  // namespace

bool index_by_switch(PassContext& context, Id function) {
  Shader& shader = context.shader;
  // Not during the walk, which would expand the copies too and multiply the cases.
  const std::vector<Id> accesses = find_in_function(
      shader, function, [&](Id id) { return shader.op(id) == Op::Load || shader.op(id) == Op::Store; });
  bool progress = false;
  for (const Id access : accesses) {
    shader.resolve_operands(shader[access]);
    shader.resolve_operands(shader[pointer_of(shader[access])]);
    progress |= expand_first_unknown_index(shader, access);
  }
  return progress;
}

}  // namespace sheen
