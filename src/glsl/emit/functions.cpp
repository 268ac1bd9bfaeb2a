#include "glsl/emit/functions.h"

#include "glsl/builtins/spirv_instruction.h"
#include "glsl/emit/debug_info.h"
#include "glsl/emit/emitter.h"
#include "glsl/emit/expressions.h"
#include "glsl/emit/locals.h"
#include "glsl/emit/places.h"
#include "glsl/emit/statements.h"
#include "glsl/emit/vulkan_rules.h"
#include "ir/annotations.h"
#include "passes/edit/repairs.h"

namespace sheen::glsl {
namespace {

void declare_function(Emitter& emitter, const Function& function) {
  Shader& shader = emitter.shader;
  SmallVector<Id> signature;
  signature.push_back(ir_type(emitter, function.result));
  for (const Variable* parameter : function.parameters) signature.push_back(parameter_type(emitter, *parameter));
  const Id body = shader.create(Op::Block);
  const Id id = shader.create(Op::Function, signature[0], {shader.intern(Op::TypeFunction, {}, signature), body},
                              {function.control}, precision_flags(function.result_qualifiers.precision));
  shader[body].set_owner(id);
  set_name(shader, id, emitter.checker.names[function.name]);
  shader.functions.push_back(id);
  emitter.code.functions[function.number] = id;
}

void run_global_initializers(Emitter& emitter) {
  for (const Variable* global : emitter.checker.globals) {
    if (global->initializer == nullptr || global->value != nullptr || has_static_initializer(*global)) continue;
    const Id value = emit_value(emitter, *global->initializer);
    emitter.builder.store(variable_pointer(emitter, *global), value);
  }
}

void emit_function(Emitter& emitter, const Function& function) {
  EmittedCode& code = emitter.code;
  code.function = function_id(emitter, function);
  code.last_variable = body_of(emitter.shader, code.function);
  emitter.builder.move_to(code.last_variable);
  emitter.builder.set_location({});
  SmallVector<Id> params;
  for (const Variable* parameter : function.parameters) {
    code.last_variable =
        emitter.builder.param(parameter_type(emitter, *parameter), precision_flags(parameter->qualifiers.precision));
    params.push_back(code.last_variable);
  }
  if (emitter.debug) emitter.debug->begin_function(function);
  for (size_t index = 0; index < params.size(); ++index)
    declare_parameter(emitter, *function.parameters[index], params[index]);
  if (&function == emitter.checker.code.entry_point) run_global_initializers(emitter);
  emit_body(emitter, function);
  code.function = {};
}

struct OutputArgument {
  MemoryPlace place;
  Id copy;
  const Variable* parameter;
};

}  // namespace

Id function_id(Emitter& emitter, const Function& function) { return emitter.code.functions[function.number]; }

// The rest of the source's block goes to one that belongs to nothing.
void emit_terminator(Emitter& emitter, Op op, Ids operands) {
  emitter.builder.emit(op, {}, operands);
  emitter.builder.move_to(emitter.builder.new_block());
}

Id emit_call(Emitter& emitter, const Expression& call) {
  const Function& function = *call.function;
  if (function.instruction != nullptr) return emit_spirv_call(emitter, call);
  Builder& builder = emitter.builder;
  SmallVector<Id> operands;
  operands.push_back(function_id(emitter, function));
  std::vector<OutputArgument> outputs;
  for (size_t index = 0; const Variable* parameter : function.parameters) {
    const Expression& argument = call.operand(index++);
    if (!is_passed_by_pointer(*parameter)) {
      operands.push_back(emit_value(emitter, argument));
      continue;
    }
    const MemoryPlace place = emit_place(emitter, argument);
    if (parameter->type->holds.any(Holds::Opaque)) {
      check_opaque_argument(emitter, place);
      operands.push_back(pointer_to(emitter, place));
      emitter.code.passes_other_formats |= argument.type != parameter->type;
      continue;
    }
    const Id copy = make_local(emitter, ir_type(emitter, parameter->type), parameter->qualifiers.precision);
    if (parameter->storage() == Storage::ParameterInOut)
      builder.store(copy, emit_conversion(emitter, load(emitter, place), place.type, parameter->type));
    operands.push_back(copy);
    outputs.push_back({place, copy, parameter});
  }
  const Id result = builder.emit(Op::FunctionCall, ir_type(emitter, function.result), operands, {}, flags_of(call));
  for (const auto& [place, copy, parameter] : outputs)
    store_converted(emitter, place, builder.load(copy, precision_flags(parameter->qualifiers.precision)),
                    parameter->type);
  return function.result->is_void() ? Id{} : result;
}

Id emit_functions(Emitter& emitter) {
  const CodeState& checked = emitter.checker.code;
  emitter.code.functions.resize(checked.functions.size());
  declare_function(emitter, *checked.entry_point);
  for (const Function* function : checked.functions) {
    if (function->is_reached && function != checked.entry_point) declare_function(emitter, *function);
  }
  for (const Function* function : checked.functions) {
    if (function->is_reached) emit_function(emitter, *function);
  }
  return function_id(emitter, *checked.entry_point);
}

void match_image_formats(Emitter& emitter) {
  if (emitter.code.passes_other_formats) match_pointer_arguments(emitter.shader);
}

}  // namespace sheen::glsl
