#include "transform/strip_debug.h"

#include "ir/annotations.h"
#include "ir/walk.h"

namespace sheen {
namespace {

bool strip_names(Shader& shader, Id target) {
  bool progress = false;
  const auto annotations = annotations_of(shader, target);
  if (annotations.empty()) return false;
  shader.clear_annotations(target);
  for (const Id annotation : annotations) {
    shader[annotation].next = {};
    if (is_name(shader.op(annotation))) {
      progress = true;
    } else {
      shader.annotate(annotation);
    }
  }
  return progress;
}

bool strip_instruction(Shader& shader, Id id) {
  Inst& inst = shader[id];
  if (inst.removed()) return false;
  if (inst.has(Trait::Weak)) {
    shader.remove(id);
    return true;
  }
  const bool had_location = inst.location() != Location::None;
  inst.set_location(Location::None);
  return strip_names(shader, id) || had_location;
}

}  // namespace

bool strip_debug(Shader& shader) {
  bool progress = !shader.source_notes.empty();
  shader.source_notes.clear();
  const auto strip = [&](Id id) { progress |= strip_instruction(shader, id); };
  for (const Id global : shader.globals) strip(global);
  for (const Id function : shader.functions) strip(function);
  for_each_in_shader(shader, strip);
  return progress;
}

}  // namespace sheen
