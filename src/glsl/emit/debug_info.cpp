#include "glsl/emit/debug_info.h"

#include <algorithm>

#include "glsl/check/tree.h"
#include "ir/types.h"

namespace sheen::glsl {

DebugInfo::DebugInfo(Emitter& emitter)
    : emitter_(emitter),
      sources_(emitter.checker.compilation, emitter.shader),
      types_(sources_, emitter.checker.names) {}

void DebugInfo::move_to(Location location) {
  if (!location) return;
  SourceLocation wanted = sources_.place_of(location);
  wanted.end_line = is_full() ? wanted.line : 0;
  wanted.scope = scope_;
  if (emitter_.shader[emitter_.builder.location()] == wanted) return;
  emitter_.builder.set_location(emitter_.shader.add_location(wanted));
}

void DebugInfo::begin_function(const Function& function) {
  function_ = &function;
  const Id id = emitter_.code.function;
  const auto [file, line] = sources_.line_of(function.location);
  if (!is_full()) {
    emitter_.shader[id].set_location(emitter_.shader.add_location({file, line}));
    return move_to(function.location);
  }

  SmallVector<Id> signature;
  signature.push_back(sources_.number(debug_flags::is_public));
  signature.push_back(types_.describe(function.result));
  for (const Variable* parameter : function.parameters) signature.push_back(types_.describe(parameter->type));
  const Id name = sources_.string(emitter_.checker.names[function.name]);
  scope_ = sources_.declare(Op::DebugFunction, {name, sources_.declare(Op::DebugTypeFunction, signature), file,
                                                sources_.number(line), sources_.number(0), sources_.unit(), name,
                                                sources_.number(debug_flags::is_public), sources_.number(line)});
  move_to(function.location);
  emitter_.builder.emit(Op::DebugFunctionDefinition, sources_.void_type(), {scope_, id});
}

void DebugInfo::locate_for_lint(const Variable& variable, Id id) {
  if (!sources_.is_for_lint() || !variable.location) return;
  // A block's qualifiers are at its top, and its variable's name at its end.
  const Type* const type = without_arrays(variable.type);
  const Location location =
      type->is_block() && type->structure->location ? type->structure->location : variable.location;
  emitter_.shader[id].set_location(emitter_.shader.add_location(sources_.place_of(location)));
}

void DebugInfo::describe_local(const Variable& variable, Id id) {
  locate_for_lint(variable, id);
  if (!is_full() || !variable.name) return;
  const auto [file, line] = sources_.line_of(variable.location);
  SmallVector<Id> operands(Ids{sources_.string(emitter_.checker.names[variable.name]), types_.describe(variable.type),
                               file, sources_.number(line), sources_.number(0), scope_,
                               sources_.number(debug_flags::is_local)});
  if (is_parameter(variable.storage())) {
    const auto index = std::ranges::find(function_->parameters, &variable) - function_->parameters.begin();
    operands.push_back(sources_.number(static_cast<uint32_t>(index) + 1));
  }
  if (!empty_expression_) empty_expression_ = sources_.declare(Op::DebugExpression, {});
  const Shader& shader = emitter_.shader;
  const Id type = shader.type_of(id);
  const bool is_in_memory = is_pointer(shader, type) && mode_of_type(shader, type) != Mode::PhysicalStorageBuffer;
  emitter_.builder.emit(is_in_memory ? Op::DebugDeclare : Op::DebugValue, sources_.void_type(),
                        {sources_.declare(Op::DebugLocalVariable, operands), id, empty_expression_});
}

void DebugInfo::finish() {
  for (const Variable* global : emitter_.emitted_globals) locate_for_lint(*global, emitter_.variables[global->number]);
  if (!is_full()) return sources_.add_source_notes();
  const auto describe = [&](const Variable& variable, Id id) {
    const auto [file, line] = sources_.line_of(variable.location);
    const Id name = sources_.string(emitter_.checker.names[variable.name]);
    sources_.declare(Op::DebugGlobalVariable,
                     {name, types_.describe(variable.type), file, sources_.number(line), sources_.number(0),
                      sources_.unit(), name, id, sources_.number(debug_flags::is_definition)});
  };
  for (const Variable* global : emitter_.emitted_globals) describe(*global, emitter_.variables[global->number]);
  for (const Variable* global : emitter_.checker.globals) {
    if (global->qualifiers.layout.constant_id) describe(*global, specialization_constant(emitter_, *global));
  }
}

void DebugScope::enter(const Statement* list) {
  outer_ = debug_->scope_;
  if (!debug_->is_full() || list == debug_->function_->body) return;
  const Statement* declaration = list;
  while (declaration != nullptr && declaration->kind != StatementKind::Declare) declaration = declaration->next;
  if (declaration == nullptr) return;
  DebugSources& sources = debug_->sources_;
  const auto [file, line] = sources.line_of(list->location);
  debug_->scope_ = sources.declare(Op::DebugLexicalBlock, {file, sources.number(line), sources.number(0), outer_});
}

}  // namespace sheen::glsl
