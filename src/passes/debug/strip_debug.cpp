#include "passes/debug/strip_debug.h"

#include <algorithm>

#include "ir/annotations.h"
#include "ir/debug_info.h"
#include "ir/walk.h"
#include "passes/edit/remove_orphans.h"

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

bool imports_non_semantic_set(const Shader& shader) {
  return std::ranges::any_of(shader.globals, [&](Id id) {
    return shader.op(id) == Op::ExtInstImport && string_in(shader[id].literals()).starts_with("NonSemantic.");
  });
}

bool strip_extensions(Shader& shader) {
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
  for (const Id id : shader.globals) {
    if (!is_debug_import(shader[id])) continue;
    shader.remove(id);
    progress = true;
  }
  // Debug printf and reflection data need the same extensions.
  if (!imports_non_semantic_set(shader)) return strip_extensions(shader) || progress;
  remove_orphans(shader);
  return progress;
}

}  // namespace sheen
