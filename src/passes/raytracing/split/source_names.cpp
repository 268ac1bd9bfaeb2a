#include "passes/raytracing/split/source_names.h"

#include "analysis/memory.h"
#include "ir/annotations.h"
#include "ir/builder.h"
#include "ir/strings.h"
#include "ir/walk.h"
#include "support/format.h"

namespace sheen::rt {
namespace {

// Such as ".normal.x" or "[2]". An index that is not known is ~0.
std::string path_text(const Shader& shader, Id type, Words path) {
  std::string text;
  for (const uint32_t index : path) {
    if (shader.op(type) == Op::TypeStruct) {
      const std::string_view name = member_name(shader, type, index);
      text += name.empty() ? formatted(".{}", index) : formatted(".{}", name);
    } else if (is_vector(shader, type) && index < 4) {
      text += formatted(".{}", "xyzw"[index]);
    } else {
      text += index == ~0U ? "[]" : formatted("[{}]", index);
    }
    type = element_type(shader, type, index);
  }
  return text;
}

std::string path_text(const Shader& shader, Id type, std::span<const Id> indices) {
  SmallVector<uint32_t> path;
  for (const Id index : indices) path.push_back(constant_index(shader, index).value_or(~0U));
  return path_text(shader, type, Words(path));
}

// For what no variable holds: the place that it was loaded from, or the value that it is part of.
std::string derived_name(const Shader& shader, const Inst& inst, const SideTable<std::string>& names) {
  if (inst.op == Op::CompositeExtract && !names.get(inst.operand(0)).empty())
    return names.get(inst.operand(0)) + path_text(shader, shader.type_of(inst.operand(0)), Words(inst.literals()));
  if (inst.op != Op::Load) return "";
  const auto [root, indices] = place_of(shader, pointer_of(inst));
  if (shader.op(root) != Op::Variable) return "";
  const std::string text = formatted("{}{}", shader.is_global(root) ? name_of(shader, root) : names.get(root),
                                     path_text(shader, held_type(shader, root), indices));
  return text.starts_with('.') ? text.substr(1) : text;
}

}  // namespace

// A mark is a DebugDeclare with the name and the type where the variable's description and the expression would be.
std::vector<Id> mark_variable_names(Shader& shader, Id function) {
  std::vector<Id> texts;
  for_each_in_function(shader, function, [&](Id id) {
    const std::string_view name = shader.op(id) == Op::Variable ? name_of(shader, id) : "";
    if (name.empty() || name == "param") return;  // glslang's copies of arguments
    const Id text = texts.emplace_back(shader.add_global(Op::String, {}, {}, string_words(name)));
    Builder(shader, shader[id].next).emit(Op::DebugDeclare, void_type(shader), {text, id, held_type(shader, id)});
  });
  return texts;
}

SideTable<std::string> take_source_names(Shader& shader, Id function) {
  SideTable<std::string> names;
  for_each_in_function(shader, function, [&](Id id) {
    const Inst& inst = shader[id];
    if ((inst.op != Op::DebugDeclare && inst.op != Op::DebugValue) || shader.op(inst.operand(0)) != Op::String) return;
    if (std::string& name = names[inst.operand(1)]; name.empty()) {
      name = formatted("{}{}", string_in(shader[inst.operand(0)].literals()),
                       path_text(shader, inst.operand(2), inst.operands().subspan(3)));
    }
    shader.remove(id);
  });
  for_each_in_function(shader, function, [&](Id id) {
    const Inst& inst = shader[id];
    // A built-in says more than the first variable that took its value.
    const bool is_built_in = inst.op == Op::Load && mode_of(shader, pointer_of(inst)) == Mode::Input;
    if (inst.type && (is_built_in || names.get(id).empty())) names[id] = derived_name(shader, inst, names);
  });
  return names;
}

}  // namespace sheen::rt
