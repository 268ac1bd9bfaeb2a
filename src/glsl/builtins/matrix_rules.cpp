// The rules of the functions on cooperative matrices and tensors.
#include "glsl/builtins/call.h"
#include "glsl/check/checker.h"
#include "glsl/check/nodes.h"
#include "support/small_vector.h"

namespace sheen::glsl {
namespace {

// Specialisation may yet make two extents equal.
bool may_be_equal(const Extent& first, const Extent& second) {
  return first.specialized != nullptr || second.specialized != nullptr || first.value == second.value;
}

bool has_use(const Type* type, spv::CooperativeMatrixUse use) {
  return type->kind == TypeKind::CooperativeMatrixNV || type->matrix->use.value == static_cast<uint32_t>(use);
}

// Each of these gives an empty text if nothing is wrong.

std::string_view fault_in_product(const BuiltinCall& call) {
  using enum spv::CooperativeMatrixUse;
  const Type* a = call.argument(0).type;
  const Type* b = call.argument(1).type;
  const Type* c = call.argument(2).type;
  if (!has_use(a, MatrixAKHR) || !has_use(b, MatrixBKHR) || !has_use(c, MatrixAccumulatorKHR))
    return "takes matrices with gl_MatrixUseA, gl_MatrixUseB and gl_MatrixUseAccumulator, in that order";
  if (!may_be_equal(a->matrix->scope, c->matrix->scope) || !may_be_equal(b->matrix->scope, c->matrix->scope))
    return "takes matrices of one scope";
  if (!may_be_equal(a->matrix->rows, c->matrix->rows) || !may_be_equal(a->matrix->columns, b->matrix->rows) ||
      !may_be_equal(b->matrix->columns, c->matrix->columns))
    return "takes matrices of M x K, K x N and M x N components";
  return {};
}

std::string_view fault_in_access(const BuiltinCall& call) {
  const Expression& memory = call.argument(Role::Memory);
  const Storage storage = storage_of(memory);
  const QualifierSet qualifiers = access_qualifiers(memory);
  const bool is_load = call.overload.parameter(0).is_written();
  if (storage != Storage::Buffer && storage != Storage::Shared) return "works only on buffers and shared variables";
  if (is_load && qualifiers.any(Qualifier::WriteOnly)) return "cannot read what is 'writeonly'";
  if (!is_load && qualifiers.any(Qualifier::ReadOnly)) return "cannot write what is 'readonly'";
  const Type* element = memory.type->element;
  if (call.form() == Form::MatrixAccess && (!element->is_scalar_or_vector() || element->base == Base::Bool))
    return "needs an array of numbers or vectors";
  return {};
}

// The instruction passes values to it.
bool takes_values(const Function& function) {
  return std::ranges::all_of(function.parameters, [](const Variable* parameter) {
    return parameter->storage() == Storage::ParameterIn && parameter->qualifiers.has(Qualifier::Const);
  });
}

bool has_signature(const Function& function, const Type* result, ListView<const Type*> parameters) {
  return function.result == result && std::ranges::equal(function.parameters, parameters, {}, &Variable::type);
}

std::string_view fault_in_decoder(Checker& checker, const BuiltinCall& call, const Function& decoder) {
  const Type* coordinates = checker.types.array(uint_type(), call.argument(Role::Tensor).type->tensor[0].value);
  const bool is_right = !decoder.parameters.empty() && decoder.parameters[0]->type->is_reference() &&
                        has_signature(decoder, basic_type(call.argument(Role::Matrix).type->base),
                                      {decoder.parameters[0]->type, coordinates, coordinates});
  return is_right ? "" : "needs a function from a buffer reference and two arrays of coordinates to a component";
}

std::string_view fault_in_element_function(const BuiltinCall& call, const Function& function) {
  const Type* matrix = call.argument(Role::Matrix).type;
  const Type* component = basic_type(matrix->base);
  if (call.op() == Op::CooperativeMatrixReduceNV) {
    if (call.argument(0).type->base != matrix->base) return "needs matrices of one component type";
    return has_signature(function, component, {component, component}) ? "" : "needs a function of two components";
  }
  if (call.argument(0).type != matrix) return "needs a result of its operand's type";
  SmallVector<const Type*> parameters;
  parameters.append(ListView<const Type*>{uint_type(), uint_type(), component});
  for (const Expression* extra : call.node.operands.subspan(3))
    parameters.push_back(extra->type->is_cooperative_matrix() ? basic_type(extra->type->base) : extra->type);
  if (has_signature(function, component, parameters)) return {};
  return "needs a function from a row, a column, a component and the further arguments to a component";
}

std::string_view fault_in_callback(Checker& checker, const BuiltinCall& call) {
  const Function& function = *call.argument(Role::Callback).function;
  if (!takes_values(function)) return "needs a function whose parameters are all 'const in'";
  return call.form() == Form::TensorAccess ? fault_in_decoder(checker, call, function)
                                           : fault_in_element_function(call, function);
}

std::string_view fault_in_transposition(const BuiltinCall& call) {
  const MatrixShape& result = *call.argument(0).type->matrix;
  const MatrixShape& source = *call.argument(1).type->matrix;
  const bool is_right = may_be_equal(result.rows, source.columns) && may_be_equal(result.columns, source.rows);
  return is_right ? "" : "needs a result whose rows and columns are its operand's columns and rows";
}

std::string_view fault_in_matrix_call(Checker& checker, const BuiltinCall& call) {
  if (call.form() == Form::MatrixProduct) return fault_in_product(call);
  if (call.op() == Op::CooperativeMatrixTransposeNV) return fault_in_transposition(call);
  if (call.form() == Form::PerDimension) {
    const size_t each = call.op() == Op::TensorLayoutSliceNV ? 2 : 1;
    if (call.size() - 1 == each * call.argument(0).type->tensor[0].value) return {};
    return each == 1 ? "takes one number for each dimension" : "takes an offset and a span for each dimension";
  }
  const std::string_view fault = call.has(Role::Memory) ? fault_in_access(call) : "";
  return fault.empty() && call.has(Role::Callback) ? fault_in_callback(checker, call) : fault;
}

}  // namespace

void check_matrix_rules(Checker& checker, const BuiltinCall& call) {
  if (const std::string_view fault = fault_in_matrix_call(checker, call); !fault.empty())
    checker.messages.error(call.node.location, "'{}' {}", call.name(), fault);
}

}  // namespace sheen::glsl
