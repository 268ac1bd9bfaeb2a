#include "transform/strip_debug.h"

#include <algorithm>

#include "ir/annotations.h"
#include "ir/debug_info.h"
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
  if (is_debug_info(shader, id)) {
    shader.remove(id);
    return true;
  }
  const bool had_location = inst.location() != Location::None;
  inst.set_location(Location::None);
  return strip_names(shader, id) || had_location;
}

// Debug printf and reflection data need the same extensions.
bool strip_extensions(Shader& shader) {
  for (const Id id : shader.globals) {
    if (is_debug_import(shader[id])) shader.remove(id);
  }
  const auto is_non_semantic = [&](Id id) {
    return shader.op(id) == Op::ExtInstImport && string_in(shader[id].literals()).starts_with("NonSemantic.");
  };
  if (std::ranges::any_of(shader.globals, is_non_semantic)) return false;
  return std::erase_if(shader.preamble, [&](Id id) {
           const std::string_view name = shader.op(id) == Op::Extension ? string_in(shader[id].literals()) : "";
           return name == "SPV_KHR_non_semantic_info" || name == "SPV_KHR_relaxed_extended_instruction";
         }) > 0;
}

}  // namespace

bool strip_debug(Shader& shader) {
  bool progress = !shader.source_notes.empty();
  shader.source_notes.clear();
  const auto strip = [&](Id id) { progress |= strip_instruction(shader, id); };
  for (const Id global : shader.globals) strip(global);
  for (const Id function : shader.functions) strip(function);
  for_each_in_shader(shader, strip);
  return strip_extensions(shader) || progress;
}

}  // namespace sheen
