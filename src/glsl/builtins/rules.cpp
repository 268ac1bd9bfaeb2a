// What the arguments of built-in functions must be, beyond their types.
#include <bit>

#include "glsl/builtins/call.h"
#include "glsl/check/conversions.h"
#include "glsl/check/declarations.h"
#include "glsl/check/nodes.h"

namespace sheen::glsl {
namespace {

// The storage extensions give narrow types no operations.
void check_narrow_type(Checker& checker, const BuiltinCall& call, const Expression& value) {
  if (!value.type->is_numeric() || !is_storage_only(checker, value.type->base)) return;
  require_arithmetic(checker, value.type, value.location,
                     formatted("'{}' with '{}'", call.name(), type_name(checker.names, value.type)));
}

// The interlock and a patch's barrier need every invocation to reach them once.
void check_placement(Checker& checker, const BuiltinCall& call) {
  const CodeState& code = checker.code;
  if (code.function == nullptr || checker.names[code.function->name] != "main" || code.control_depth > 0 ||
      code.has_returned) {
    checker.messages.error(call.node.location,
                           "in this stage, '{}' must be called in 'main', outside control flow and before any 'return'",
                           call.name());
  }
}

void check_interlock(Checker& checker, const BuiltinCall& call) {
  check_placement(checker, call);
  const bool begins = call.op() == Op::BeginInvocationInterlockEXT;
  if (checker.code.interlock_calls != (begins ? 0 : 1))
    checker.messages.error(call.node.location, "a shader begins its interlock once, and then ends it once");
  checker.code.interlock_calls = begins ? 1 : 2;
}

void check_located_variable(Checker& checker, const BuiltinCall& call, Role role) {
  const uint32_t location = call.number(role);
  if (Variable* variable = variable_at_location(checker, storage_named_by(role), location)) {
    variable->is_used = true;
    return;
  }
  std::string_view keyword = role == Role::Payload ? "rayPayloadEXT" : "callableDataEXT";
  if (role == Role::Attributes) keyword = "hitObjectAttributeEXT";
  if (role == Role::AttributesNV) keyword = "hitObjectAttributeNV";
  checker.messages.error(call.argument(role).location, "no {} is declared with layout(location = {})", keyword,
                         static_cast<int32_t>(location));
}

Extension extension_for_group_of(Base base) {
  if (base == Base::Float16) return Extension::EXT_shader_subgroup_extended_types_float16;
  if (!is_integer(base)) return Extension::None;
  switch (bit_width(base)) {
    case 8: return Extension::EXT_shader_subgroup_extended_types_int8;
    case 16: return Extension::EXT_shader_subgroup_extended_types_int16;
    case 64: return Extension::EXT_shader_subgroup_extended_types_int64;
    default: return Extension::None;
  }
}

void check_group_rules(Checker& checker, const BuiltinCall& call) {
  const Location location = call.node.location;
  const uint32_t spirv_minor = checker.dialect.target.spirv_minor;
  if (spirv_minor < 3) {
    checker.messages.error(location, "'{}' needs SPIR-V 1.3, which --target-env=vulkan1.1 gives", call.name());
    return;
  }
  if (call.size() == 0) return;
  const Type* type = call.argument(0).type;
  if (const Extension needed = extension_for_group_of(type->base); needed != Extension::None)
    checker.dialect.require(location, {needed}, formatted("'{}' of '{}'", call.name(), type_name(checker.names, type)));
  if (call.has(Role::ClusterSize) && !std::has_single_bit(call.number(Role::ClusterSize)))
    checker.messages.error(call.argument(Role::ClusterSize).location, "the size of a cluster must be a power of two");
  if (call.has(Role::Lane) && spirv_minor < 5 && !call.argument(Role::Lane).is_constant_expression()) {
    checker.messages.error(call.argument(Role::Lane).location,
                           "before SPIR-V 1.5, the invocation that '{}' reads must be a constant", call.name());
  }
}

void check_interpolant(Checker& checker, const BuiltinCall& call) {
  const Expression& interpolant = call.argument(Role::Interpolant);
  if (storage_of(interpolant) != Storage::Input) {
    checker.messages.error(interpolant.location, "'{}' needs an input of the shader, or a part of one", call.name());
  } else if (interpolant.kind == ExpressionKind::Swizzle && !checker.dialect.at_least(440, 0)) {
    checker.messages.error(interpolant.location, "in this version, '{}' cannot take a swizzle", call.name());
  }
}

void check_saturation(Checker& checker, const BuiltinCall& call) {
  const Type* result = call.argument(0).type;
  const Type* value = call.argument(1).type;
  const bool is_same_shape =
      have_same_shape(result, value) &&
      (!result->is_cooperative_matrix() || converts_to_shape(checker, *value->matrix, *result->matrix));
  if (result->base != Base::FloatE5M2 && result->base != Base::FloatE4M3) {
    checker.messages.error(call.argument(0).location, "the result of '{}' must be of 8-bit floats", call.name());
  } else if (!is_same_shape || result->base == value->base || value->base == Base::Bool) {
    checker.messages.error(call.argument(1).location, "'{}' cannot convert '{}' to '{}'", call.name(),
                           type_name(checker.names, value), type_name(checker.names, result));
  }
}

void check_message_arguments(Checker& checker, const BuiltinCall& call) {
  for (size_t index = 1; index < call.size(); ++index) {
    const Expression* argument = call.node.operands[index];
    const Type* type = argument->type;
    if (call.form() == Form::Abort ? !type->is_scalar_or_vector() : type->holds.any(Holds::Opaque | Holds::Unsized)) {
      checker.messages.error(argument->location, "'{}' cannot print '{}'", call.name(), type_name(checker.names, type));
    }
  }
}

}  // namespace

bool has_derivatives(const Checker& checker) {
  return checker.dialect.stage == Stage::Fragment || checker.modes.has(spv::ExecutionMode::DerivativeGroupQuadsKHR) ||
         checker.modes.has(spv::ExecutionMode::DerivativeGroupLinearKHR);
}

void check_argument_rules(Checker& checker, const BuiltinCall& call) {
  for (size_t index = 0; index < call.size(); ++index) {
    const Role role = call.overload.parameter(index).role;
    if (storage_named_by(role) != Storage::Local) check_located_variable(checker, call, role);
    if (call.form() != Form::Atomic) check_narrow_type(checker, call, call.argument(index));
  }
  if (call.form() != Form::Atomic) check_narrow_type(checker, call, call.node);
  const bool takes_derivatives =
      call.form() == Form::Derivative || call.op() == Op::ImageQueryLod || (call.size() > 2 && call.has(Role::Bias));
  if (takes_derivatives && !has_derivatives(checker)) {
    checker.messages.error(call.node.location, "'{}' takes derivatives here, which this shader does not have",
                           call.name());
    checker.messages.note(Location{},
                          "fragment shaders have them; compute, task and mesh shaders need "
                          "GL_KHR_compute_shader_derivatives and layout(derivative_group_quadsKHR) in");
  }
  switch (call.form()) {
    case Form::Group: return check_group_rules(checker, call);
    case Form::Interpolate: return check_interpolant(checker, call);
    case Form::Saturate: return check_saturation(checker, call);
    case Form::Print:
    case Form::Abort: return check_message_arguments(checker, call);
    case Form::Sample:
    case Form::Project:
    case Form::Gather:
    case Form::Fetch: return check_texture_rules(checker, call);
    case Form::Atomic: return check_atomic_rules(checker, call);
    case Form::ScopedBarrier: return check_memory_semantics(checker, call);
    case Form::PatchBarrier: return check_placement(checker, call);
    case Form::Interlock: return check_interlock(checker, call);
    case Form::MatrixAccess:
    case Form::MatrixProduct:
    case Form::TensorAccess:
    case Form::MatrixFunction:
    case Form::PerDimension: return check_matrix_rules(checker, call);
    default: return;
  }
}

}  // namespace sheen::glsl
