#include "ir/annotations.h"

#include "ir/strings.h"
#include "support/format.h"
#include "support/small_vector.h"

namespace sheen {

Id find_decoration(const Shader& shader, Id target, spv::Decoration decoration) {
  for (const Id id : annotations_of(shader, target)) {
    const Inst& inst = shader[id];
    if (!is_name(inst.op) && !is_member_decoration(inst.op) && decoration_of(inst) == decoration) return id;
  }
  return {};
}

Id find_member_decoration(const Shader& shader, Id type, uint32_t member, spv::Decoration decoration) {
  for (const Id id : annotations_of(shader, type)) {
    const Inst& inst = shader[id];
    if (is_member_decoration(inst.op) && inst.literal(0) == member && decoration_of(inst) == decoration) return id;
  }
  return {};
}

std::optional<uint32_t> decoration_value(const Shader& shader, Id target, spv::Decoration decoration) {
  const Id found = find_decoration(shader, target, decoration);
  if (!found || shader[found].literals().size() < 2) return std::nullopt;
  return shader[found].literal(1);
}

bool has_decoration_within(const Shader& shader, Id target, ListView<spv::Decoration> decorations) {
  for (const Id id : annotations_of(shader, target)) {
    if (!is_name(shader.op(id)) && std::ranges::count(decorations, decoration_of(shader[id])) != 0) return true;
  }
  return false;
}

bool has_any_decoration(const Shader& shader, Id target) {
  for (const Id id : annotations_of(shader, target)) {
    if (!is_name(shader.op(id))) return true;
  }
  return false;
}

void decorate(Shader& shader, Id target, spv::Decoration decoration, Words parameters) {
  SmallVector<uint32_t> literals{static_cast<uint32_t>(decoration)};
  literals.append(parameters);
  shader.annotate(shader.create(Op::Decorate, {}, {target}, literals));
}

void set_member_offset(Shader& shader, Id type, uint32_t member, uint32_t offset) {
  constexpr auto decoration = static_cast<uint32_t>(spv::Decoration::Offset);
  shader.annotate(shader.create(Op::MemberDecorate, {}, {type}, {member, decoration, offset}));
}

std::string_view name_of(const Shader& shader, Id target) {
  for (const Id id : annotations_of(shader, target)) {
    if (shader.op(id) == Op::Name) return string_in(shader[id].literals());
  }
  return {};
}

std::string_view member_name(const Shader& shader, Id type, uint32_t member) {
  for (const Id id : annotations_of(shader, type)) {
    const Inst& inst = shader[id];
    if (inst.op == Op::MemberName && inst.literal(0) == member) return string_in(inst.literals().subspan(1));
  }
  return {};
}

void set_name(Shader& shader, Id target, std::string_view name) {
  for (const Id id : annotations_of(shader, target)) {
    if (shader.op(id) != Op::Name) continue;
    shader.set_literals(id, string_words(name));
    return;
  }
  shader.annotate(shader.create(Op::Name, {}, {target}, string_words(name)));
}

void copy_name(Shader& shader, Id from, Id to) {
  if (const std::string_view name = name_of(shader, from); !name.empty()) set_name(shader, to, name);
}

std::string describe(const Shader& shader, Id id) {
  const std::string_view name = name_of(shader, id);
  return name.empty() ? formatted("{} #{}", op_name(shader.op(id)), id.index) : formatted("'{}'", name);
}

void copy_annotations(Shader& shader, Id from, Id to) {
  for (const Id id : annotations_of(shader, from)) {
    const Id copy = shader.create(shader.op(id), {}, shader[id].operands(), shader[id].literals());
    shader[copy].operand(0) = to;
    shader.annotate(copy);
  }
}

}  // namespace sheen
