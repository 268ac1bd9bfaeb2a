// Names and the decorations that are not Flags. They are SPIR-V's own instructions, chained on their target.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "ir/chain.h"

namespace sheen {

inline bool exists(const Inst& inst) { return !inst.removed(); }
inline Chain<exists> annotations_of(const Shader& shader, Id target) {
  return {shader, shader.first_annotation(target)};
}

inline bool is_name(Op annotation) { return annotation == Op::Name || annotation == Op::MemberName; }
inline bool is_member_decoration(Op annotation) {
  return annotation == Op::MemberDecorate || annotation == Op::MemberDecorateString ||
         annotation == Op::MemberDecorateIdEXT;
}
// For any annotation but a name.
inline spv::Decoration decoration_of(const Inst& annotation) {
  return static_cast<spv::Decoration>(annotation.literal(is_member_decoration(annotation.op) ? 1 : 0));
}

inline bool is_decoration(const Inst& annotation, spv::Decoration decoration) {
  return !is_name(annotation.op) && decoration_of(annotation) == decoration;
}

// The annotation that puts this decoration on the target itself, or on one of its members.
Id find_decoration(const Shader& shader, Id target, spv::Decoration decoration);
Id find_member_decoration(const Shader& shader, Id type, uint32_t member, spv::Decoration decoration);
inline bool has_decoration(const Shader& shader, Id target, spv::Decoration decoration) {
  return static_cast<bool>(find_decoration(shader, target, decoration));
}
// The first literal parameter of a decoration.
std::optional<uint32_t> decoration_value(const Shader& shader, Id target, spv::Decoration decoration);
// Whether the target or one of its members has one of these.
bool has_decoration_within(const Shader& shader, Id target, ListView<spv::Decoration> decorations);
bool has_any_decoration(const Shader& shader, Id target);
void decorate(Shader& shader, Id target, spv::Decoration decoration, Words parameters = {});
void set_member_offset(Shader& shader, Id type, uint32_t member, uint32_t offset);

// Max for anything that is no built-in.
inline spv::BuiltIn built_in_of(const Shader& shader, Id target) {
  const std::optional<uint32_t> number = decoration_value(shader, target, spv::Decoration::BuiltIn);
  return number ? static_cast<spv::BuiltIn>(*number) : spv::BuiltIn::Max;
}

// Whether it is imported or exported. Other modules may use it in any way, so it keeps its type and stays.
inline bool is_linked(const Shader& shader, Id id) {
  return has_decoration(shader, id, spv::Decoration::LinkageAttributes);
}

// The body of an imported function holds its Params and an Unreachable, and says nothing of what a call does.
inline bool is_imported(const Shader& shader, Id id) {
  const Id linkage = find_decoration(shader, id, spv::Decoration::LinkageAttributes);
  return linkage && static_cast<spv::LinkageType>(shader[linkage].literals().back()) == spv::LinkageType::Import;
}

// Whether a decoration names something that a pass removed, as CounterBuffer may. No pass has to look for these: the
// verifier lets them be, and the writer and the printer leave them out.
inline bool is_stale(const Shader& shader, const Inst& annotation) {
  return std::ranges::any_of(annotation.operands().subspan(1), [&](Id id) { return shader[id].removed(); });
}

// Empty if it has none.
std::string_view name_of(const Shader& shader, Id target);
std::string_view member_name(const Shader& shader, Id type, uint32_t member);
void set_name(Shader& shader, Id target, std::string_view name);
void copy_name(Shader& shader, Id from, Id to);
// For messages: its name in quotes, or else its op and number.
std::string describe(const Shader& shader, Id id);

void copy_annotations(Shader& shader, Id from, Id to);

// Returns whether it removed any.
template <class Predicate>
bool remove_annotations_if(Shader& shader, Id target, Predicate matches) {
  const auto annotations = annotations_of(shader, target);
  if (annotations.empty()) return false;
  shader.clear_annotations(target);
  bool removed = false;
  for (const Id id : annotations) {
    shader[id].next = {};
    matches(shader[id]) ? void(removed = true) : shader.annotate(id);
  }
  return removed;
}

}  // namespace sheen
