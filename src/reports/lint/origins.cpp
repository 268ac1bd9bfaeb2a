#include "reports/lint/origins.h"

#include "analysis/memory.h"
#include "ir/annotations.h"
#include "ir/debug_info.h"
#include "ir/grammar.h"
#include "ir/walk.h"
#include "support/format.h"

namespace sheen::linting {

Origins::Origins(Shader& shader) : shader_(shader) {
  constexpr size_t described_variable = 7;
  for (const Id id : shader.globals) {
    const Inst& inst = shader[id];
    if (inst.op == Op::DebugGlobalVariable && inst.operands().size() > described_variable)
      locate_variable(inst.operand(described_variable), inst);
    if (is_global_variable(shader, id)) stamp(id);
  }
  for (const Id function : shader.functions) {
    stamp(function);
    for_each_in_function(shader, function, [&](Id id) {
      const Inst& inst = shader[id];
      if (inst.op == Op::Block) return;
      if (inst.op == Op::DebugDeclare && inst.operands().size() > 1)
        locate_variable(inst.operand(1), shader[inst.operand(0)]);
      if (is_debug_info(shader, id)) return shader.remove(id);
      stamp(id);
      Facts& facts = facts_[id];
      facts.function = function;
      if (inst.op == Op::Load) facts.subject = root_of(shader, pointer_of(inst));
      if (inst.op != Op::FunctionCall) return;
      facts.subject = callee_of(inst);
      note_arguments(inst);
    });
  }
}

void Origins::stamp(Id id) {
  const SourceLocation place = shader_[shader_[id].location()];
  shader_[id].set_location(
      shader_.add_location({.file = place.file, .line = place.line, .column = place.column, .scope = id}));
}

// glslang calls them all "param".
void Origins::note_arguments(const Inst& call) {
  for (size_t index = 0; const Id parameter : params_of(shader_, body_of(shader_, callee_of(call)))) {
    const Id argument = arguments_of(call)[index++];
    if (shader_.op(argument) != Op::Variable || shader_.is_global(argument)) continue;
    if (const std::string_view name = name_of(shader_, argument); name.empty() || name == "param")
      facts_[argument].parameter = parameter;
  }
}

// The descriptions of local and global variables both start with a name, a type, a file and a line.
void Origins::locate_variable(Id variable, const Inst& description) {
  if (shader_.op(variable) != Op::Variable || description.operands().size() < 4) return;
  const uint32_t line = constant_index(shader_, description.operand(3)).value_or(0);
  shader_[variable].set_location(
      shader_.add_location({.file = description.operand(2), .line = line, .scope = variable}));
}

std::vector<Id> Origins::calls_to(Id id) const {
  constexpr size_t most_calls = 16;
  std::vector<Id> calls;
  for (Id link = shader_[shader_[id].location()].inlined_at; link && calls.size() < most_calls;) {
    const std::span<const Id> operands = shader_[link].operands();
    calls.push_back(operands[1]);
    link = operands.size() > 2 ? operands[2] : Id{};
  }
  return calls;
}

std::string quoted_name(const Shader& shader, Id id, std::string_view if_nameless) {
  std::string_view name = name_of(shader, id);
  if (name.empty() && is_global_variable(shader, id)) {
    if (const Enumerant* built_in =
            find_enumerant(OperandKind::BuiltIn, static_cast<uint32_t>(built_in_of(shader, id))))
      return formatted("the built-in {}", enumerant_name(*built_in));
    name = name_of(shader, without_array_levels(shader, held_type(shader, id)));
  }
  name = name.substr(0, name.find('('));  // glslang adds the types of the parameters
  return name.empty() ? std::string(if_nameless) : formatted("'{}'", name);
}

}  // namespace sheen::linting
