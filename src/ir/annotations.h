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

// The annotation that puts this decoration on the target itself, or on one of its members.
Id find_decoration(const Shader& shader, Id target, spv::Decoration decoration);
Id find_member_decoration(const Shader& shader, Id type, uint32_t member, spv::Decoration decoration);
inline bool has_decoration(const Shader& shader, Id target, spv::Decoration decoration) {
  return static_cast<bool>(find_decoration(shader, target, decoration));
}
// The first literal parameter of a decoration.
std::optional<uint32_t> decoration_value(const Shader& shader, Id target, spv::Decoration decoration);
bool has_any_decoration(const Shader& shader, Id target);
void decorate(Shader& shader, Id target, spv::Decoration decoration, Words parameters = {});

// Empty if it has none.
std::string_view name_of(const Shader& shader, Id target);
void set_name(Shader& shader, Id target, std::string_view name);
// For messages: its name in quotes, or else its op and number.
std::string describe(const Shader& shader, Id id);

void copy_annotations(Shader& shader, Id from, Id to);

}  // namespace sheen
