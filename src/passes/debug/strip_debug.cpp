#include "passes/debug/debug_edits.h"

#include <algorithm>

#include "ir/annotations.h"
#include "ir/debug_info.h"
#include "ir/preamble.h"
#include "ir/walk.h"
#include "passes/edit/repairs.h"

namespace sheen {
namespace {

bool strip_instruction(Shader& shader, Id id) {
  Inst& inst = shader[id];
  if (inst.removed()) return false;
  if (is_debug_info(shader, id)) {
    shader.remove(id);
    return true;
  }
  const bool had_location = inst.location() != Location::None;
  inst.set_location(Location::None);
  return remove_annotations_if(shader, id, [](const Inst& annotation) { return is_name(annotation.op); }) ||
         had_location;
}

}  // namespace

bool strip_debug(Shader& shader) {
  bool progress = !shader.source_notes.empty();
  shader.source_notes.clear();
  const auto strip = [&](Id id) { progress |= strip_instruction(shader, id); };
  for (const Id global : shader.globals) strip(global);
  for (const Id function : shader.functions) strip(function);
  for_each_in_shader(shader, strip);
  for (const Id id : shader.globals) {
    if (!is_debug_import(shader[id])) continue;
    shader.remove(id);
    progress = true;
  }
  // Debug printf and reflection data need the same extensions.
  if (std::ranges::none_of(shader.globals, [&](Id id) { return is_non_semantic_import(shader[id]); }))
    return remove_extensions(shader, {"SPV_KHR_non_semantic_info", "SPV_KHR_relaxed_extended_instruction"}) || progress;
  remove_orphans(shader);
  return progress;
}

}  // namespace sheen
