#include "passes/opt/functions/legality.h"

#include <algorithm>

#include "analysis/memory.h"
#include "ir/control_flow.h"
#include "ir/image_operands.h"
#include "ir/walk.h"

namespace sheen {
namespace {

constexpr Contents opaque = Content::Handle | Content::LogicalPointer;

// Ray queries and hit objects are the handles that live in local variables.
bool holds_resource(const Shader& shader, Id type) {
  while (shader.op(type) == Op::TypeArray) type = shader[type].operand(0);
  const Op op = shader.op(type);
  return shader.contents(type).any(opaque) && op != Op::TypeRayQueryKHR && op != Op::TypeHitObjectNV &&
         op != Op::TypeHitObjectEXT && !type_allows(shader, type, TypeUse::Merge);
}

bool is_illegal_type(const Shader& shader, Id type) {
  if (!is_pointer(shader, type)) return is_aggregate(shader, type) && shader.contents(type).any(opaque);
  const Mode mode = mode_of_type(shader, type);
  const Id pointee = pointee_type(shader, type);
  if (mode == Mode::UniformConstant) return shader.op(pointee) == Op::TypeStruct;
  return (mode == Mode::Function || mode == Mode::Private) && holds_resource(shader, pointee);
}

bool is_legal_argument(const Shader& shader, Id argument) {
  const Id type = shader.type_of(argument);
  if (!shader.contents(type).any(opaque) || type_allows(shader, type, TypeUse::Merge)) return true;
  if (!is_pointer(shader, type)) return shader.op(argument) != Op::SampledImage;
  const Mode mode = mode_of_type(shader, type);
  if (mode == Mode::UniformConstant) return true;
  return (mode == Mode::Function || mode == Mode::Private || mode == Mode::Workgroup) &&
         (shader.op(argument) == Op::Variable || is_function_parameter(shader, argument));
}

bool has_variable_offset(const Shader& shader, const Inst& inst) {
  return has_image_operand(shader, inst, ImageOperands::ConstOffset | ImageOperands::ConstOffsets) &&
         !shader.is_global(inst.operand(place_of_offset(shader, inst)));
}

bool is_illegal_code(const Shader& shader, const Inst& inst) {
  if (inst.has(Trait::Weak)) return false;
  if (inst.type && is_illegal_type(shader, inst.type)) return true;
  const bool needs_global = is_atomic(inst.op) || is_interpolation(inst.op) || inst.op == Op::ArrayLength;
  if (needs_global && mode_of(shader, pointer_of(inst)) == Mode::Function) return true;
  return has_variable_offset(shader, inst) || std::ranges::any_of(inst.operands(), [&](Id operand) {
           return shader.op(operand) == Op::Variable && is_illegal_type(shader, shader.type_of(operand));
         });
}

}  // namespace

bool has_illegal_signature(const Shader& shader, Id function) {
  const Id result = shader.type_of(function);
  if (shader.contents(result).any(opaque) && !type_allows(shader, result, TypeUse::Merge)) return true;
  return std::ranges::any_of(shader[function_type_of(shader[function])].operands(),
                             [&](Id type) { return is_illegal_type(shader, type); });
}

FunctionSet find_illegal_functions(Shader& shader, const CallSites& sites) {
  FunctionSet illegal;
  FunctionSet has_illegal_code;
  for (const Id function : sites.graph().bottom_up()) {
    if (sites.of(function).empty()) continue;
    for_each_in_function(shader, function, [&](Id id) {
      const Inst& inst = shader[id];
      if (is_illegal_code(shader, inst) || (inst.op == Op::FunctionCall && has_illegal_code.get(callee_of(inst))))
        has_illegal_code[function] = true;
    });
    const auto is_legal_call = [&](CallSite site) {
      return std::ranges::all_of(arguments_of(shader[site.call]),
                                 [&](Id argument) { return is_legal_argument(shader, argument); });
    };
    illegal[function] = has_illegal_code.get(function) || has_illegal_signature(shader, function) ||
                        !std::ranges::all_of(sites.of(function), is_legal_call);
  }
  return illegal;
}

}  // namespace sheen
