// Atomics, barriers and cooperative matrices.
#include "glsl/builtins/emit_call.h"
#include "glsl/emit/vulkan_rules.h"
#include "ir/constants.h"
#include "ir/types.h"

namespace sheen::glsl {
namespace {

Id scope_of_call(const EvaluatedCall& call) {
  const bool is_given = call.has(Role::Scope);
  return memory_scope(call.emitter,
                      is_given ? static_cast<spv::Scope>(call.number(Role::Scope)) : widest_scope(call.emitter));
}

Id atomic_pointer(const EvaluatedCall& call) {
  const Id pointer = pointer_to(call.emitter, call.place(Role::Memory));
  const Type* type = call.argument(Role::Memory).type;
  if (!type->is_opaque()) return pointer;
  const Id sample = call.has(Role::Sample) ? call.value(Role::Sample) : uint_constant(call.shader, 0);
  const Flags flags = call.shader[pointer].flags & Flag::NonUniform;
  if (!pointee_type(call.shader, call.shader.type_of(pointer))) {  // it is in a descriptor heap
    const Id untyped = call.shader.intern(Op::TypeUntypedPointerKHR, {}, {}, {static_cast<uint32_t>(Mode::Image)});
    return call.builder.emit(Op::UntypedImageTexelPointerEXT, untyped,
                             {ir_type(call.emitter, type), pointer, call.value(Role::P), sample}, {}, flags);
  }
  const Id typed = pointer_type(call.shader, Mode::Image, ir_type(call.emitter, type->base));
  return call.builder.emit(Op::ImageTexelPointer, typed, {pointer, call.value(Role::P), sample}, {}, flags);
}

Id atomic_semantics(const EvaluatedCall& call, Role storage, Role semantics) {
  uint32_t bits = call.number(storage) | call.number(semantics);
  if (!call.has(semantics) && call.emitter.checker.modes.vulkan_memory_model &&
      call.place(Role::Memory).qualifiers.any(Qualifier::Volatile)) {
    bits = static_cast<uint32_t>(spv::MemorySemanticsMask::Volatile);
  }
  return uint_constant(call.shader, bits);
}

}  // namespace

Id emit_atomic(const EvaluatedCall& call) {
  SmallVector<Id> operands;
  operands.append(
      Ids{atomic_pointer(call), scope_of_call(call), atomic_semantics(call, Role::Storage, Role::Semantics)});
  if (call.has(Role::Compare)) operands.push_back(atomic_semantics(call, Role::UnequalStorage, Role::UnequalSemantics));
  if (call.has(Role::Data)) operands.push_back(call.value(Role::Data));
  if (call.has(Role::Compare)) operands.push_back(call.value(Role::Compare));
  return call.finish(call.op(), operands);
}

Id emit_barrier(const EvaluatedCall& call) {
  const auto constant = [&](auto value) { return uint_constant(call.shader, static_cast<uint32_t>(value)); };
  if (call.form() == Form::Barrier) return call.finish(call.op(), {scope_of_call(call), call.ids()[1]});
  if (call.form() == Form::PatchBarrier) {
    // The older memory model orders outputs at any control barrier.
    using enum spv::MemorySemanticsMask;
    const Id patch = constant(spv::Scope::Workgroup);
    if (call.emitter.checker.modes.vulkan_memory_model)
      return call.finish(call.op(), {patch, patch, constant(AcquireRelease | OutputMemory)});
    return call.finish(call.op(), {patch, constant(spv::Scope::Invocation), constant(MaskNone)});
  }
  SmallVector<Id> operands;
  if (call.has(Role::Execution)) {
    const auto execution = static_cast<spv::Scope>(call.number(Role::Execution));
    check_execution_scope(call.emitter, execution, call.argument(Role::Execution).location);
    operands.push_back(constant(execution));
  }
  operands.append(Ids{scope_of_call(call), constant(call.number(Role::Storage) | call.number(Role::Semantics))});
  return call.finish(call.op(), operands);
}

Id emit_matrix_access(const EvaluatedCall& call) {
  const bool is_load = call.overload.parameter(0).is_written();
  MemoryPlace element = call.place(Role::Memory);
  element.indices.push_back(call.value(Role::Element));
  element.whole = element.type = element.type->element;
  const MemoryOperands memory = memory_operands(call.emitter, element, is_load ? Access::Read : Access::Write);

  SmallVector<Id> operands;
  const auto add = [&](Ids optional) {
    for (const Id id : optional) {
      if (id) operands.push_back(id);
    }
  };
  add({pointer_to(call.emitter, element), call.value(Role::Matrix), call.value(Role::Tensor)});
  if (call.argument(Role::Matrix).type->kind == TypeKind::CooperativeMatrixNV) {
    add({call.value(Role::Stride), call.value(Role::Layout)});
  } else {
    add({call.value(Role::Layout), call.value(Role::Stride)});
    constexpr auto first_of_arm = static_cast<uint32_t>(spv::CooperativeMatrixLayout::RowBlockedInterleavedARM);
    if (call.has(Role::Layout) && constant_index(call.shader, call.value(Role::Layout)) >= first_of_arm)
      require_capability(call.emitter, spv::Capability::CooperativeMatrixLayoutsARM);
  }
  add({memory.scope, call.value(Role::View), call.value(Role::Callback)});

  SmallVector<uint32_t> words(memory.literals);
  if (call.form() == Form::TensorAccess) {
    using enum spv::TensorAddressingOperandsMask;
    if (words.empty()) words.push_back(0);
    words.push_back(static_cast<uint32_t>((call.has(Role::View) ? TensorView : MaskNone) |
                                          (call.has(Role::Callback) ? DecodeFunc : MaskNone)));
  }
  return call.finish(call.op(), operands, words);
}

Id emit_matrix_product(const EvaluatedCall& call) {
  using enum spv::CooperativeMatrixOperandsMask;
  const auto if_signed = [&](size_t index, spv::CooperativeMatrixOperandsMask bits) {
    return is_signed_integer(call.argument(index).type->base) ? static_cast<uint32_t>(bits) : 0;
  };
  const uint32_t mask = call.number(Role::Operands) | if_signed(0, MatrixASignedComponentsKHR) |
                        if_signed(1, MatrixBSignedComponentsKHR) |
                        if_signed(2, MatrixCSignedComponentsKHR | MatrixResultSignedComponentsKHR);
  const bool has_mask = mask != 0 && call.op() == Op::CooperativeMatrixMulAddKHR;
  return call.finish(call.op(), {call.value(0), call.value(1), call.value(2)}, Words(&mask, has_mask ? 1 : 0));
}

}  // namespace sheen::glsl
