#include "ir/annotations.h"
#include "ir/preamble.h"
#include "ir/strings.h"
#include "ir/walk.h"
#include "passes/debug/debug_edits.h"

namespace sheen {
namespace {

bool is_non_semantic(const Shader& shader, Id id) {
  const Inst& inst = shader[id];
  if (inst.has(Trait::Weak)) return true;
  return is_non_semantic_import(is_ext_inst(inst.op) ? shader[inst.operand(0)] : inst);
}

bool serves_reflection(const Inst& annotation) {
  if (is_name(annotation.op)) return false;
  const spv::Decoration decoration = decoration_of(annotation);
  return decoration == spv::Decoration::UserSemantic || decoration == spv::Decoration::UserTypeGOOGLE ||
         decoration == spv::Decoration::CounterBuffer;
}

// OpLine is no part of the non-semantic sets.
Location without_debug_info(Shader& shader, Location location) {
  const SourceLocation place = shader[location];
  if (shader.op(place.file) != Op::String) return Location::None;
  return place.scope ? shader.add_location({place.file, place.line, place.column}) : location;
}

}  // namespace

bool strip_non_semantic(Shader& shader) {
  bool progress = false;
  bool has_strings = false;
  std::vector<Id> doomed;  // removed last, since an instruction is known by its import
  const auto strip = [&](Id id) {
    Inst& inst = shader[id];
    if (inst.removed()) return;
    if (is_non_semantic(shader, id)) doomed.push_back(id);
    const Location location = without_debug_info(shader, inst.location());
    progress |= location != inst.location();
    inst.set_location(location);
    remove_annotations_if(shader, id, [&](const Inst& annotation) {
      const bool goes = serves_reflection(annotation);
      has_strings |= !goes && (annotation.op == Op::DecorateString || annotation.op == Op::MemberDecorateString);
      progress |= goes;
      return goes;
    });
  };
  for (const Id id : shader.globals) strip(id);
  for (const Id id : shader.functions) strip(id);
  for_each_in_shader(shader, strip);
  for (const Id id : doomed) shader.remove(id);
  progress |= remove_extensions(shader, {"SPV_KHR_non_semantic_info", "SPV_KHR_relaxed_extended_instruction",
                                         "SPV_GOOGLE_hlsl_functionality1", "SPV_GOOGLE_user_type"});
  if (!has_strings) progress |= remove_extensions(shader, {"SPV_GOOGLE_decorate_string"});
  return progress || !doomed.empty();
}

}  // namespace sheen
