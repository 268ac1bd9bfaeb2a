// Loads only the part of a vector or aggregate that is used, when one extract is all that uses it.
#include "analysis/memory.h"
#include "ir/builder.h"
#include "ir/walk.h"
#include "passes/opt/passes.h"

namespace sheen {
namespace {

bool shrink(Shader& shader, MemoryModel& memory, const UseCounts& uses, Id extract) {
  const Id whole = shader[extract].operand(0);
  const Inst& load = shader[whole];
  // An alignment would not hold for the part.
  if (load.op != Op::Load || uses.get(whole) != 1 || !load.literals().empty()) return false;
  if ((load.flags | shader[extract].flags).any(Flag::Pinned) || shader.contents(load.type).any(Content::Exotic))
    return false;
  const Id deref = pointer_of(load);
  if (shader.op(shader.type_of(deref)) != Op::TypePointer || memory.root(deref).is_volatile) return false;
  if (!shader.is_global(root_of(shader, deref)) && mode_of(shader, deref) != Mode::Function) return false;
  // A vector is one load either way, so it has to be shorter too.
  const bool replaces_chain = is_access_chain(shader.op(deref)) && uses.get(deref) == 1;
  if (!replaces_chain && !is_aggregate(shader, load.type)) return false;

  const Place place = place_of(shader, deref);
  SmallVector<Id> path(place.path);
  for (const uint32_t index : shader[extract].literals()) path.push_back(uint_constant(shader, index));
  Builder builder(shader, whole);
  const Id part = builder.access_chain(place.root, path);
  shader[part].flags = shader[deref].flags & Flag::NonUniform;
  shader.replace(extract, builder.load(part, (load.flags & Flag::NonUniform) | shader[extract].flags));
  shader.remove(whole);
  if (replaces_chain) shader.remove(deref);
  return true;
}

}  // namespace

bool shrink_loads(PassContext& context, Id function) {
  Shader& shader = context.shader;
  const UseCounts& uses = context.analyses.use_counts(function);
  MemoryModel memory(shader);
  return change_each(shader, function,
                     [&](Id id) { return shader.op(id) == Op::CompositeExtract && shrink(shader, memory, uses, id); });
}

}  // namespace sheen
