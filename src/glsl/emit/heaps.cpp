#include "glsl/emit/heaps.h"

#include "glsl/emit/decorations.h"
#include "glsl/emit/types.h"
#include "ir/annotations.h"
#include "ir/constants.h"
#include "ir/types.h"

namespace sheen::glsl {
namespace {

uint32_t mode_of_heap_block(const Variable& array) {
  return static_cast<uint32_t>(array.storage() == Storage::Buffer ? Mode::StorageBuffer : Mode::Uniform);
}

// An array of the descriptors. Around that of images is a struct, if there are memory qualifiers for it to carry.
Id make_heap_view(Emitter& emitter, const Variable& array) {
  Shader& shader = emitter.shader;
  const Type* element = array.type->element;
  const Id descriptor = element->is_block() ? shader.intern(Op::TypeBufferEXT, {}, {}, {mode_of_heap_block(array)})
                                            : ir_type(emitter, element);
  const LayoutValue given = array.qualifiers.layout.descriptor_stride;
  const Id stride = given ? uint_constant(shader, *given)
                          : shader.intern(Op::ConstantSizeOfEXT, ir_type(emitter, Base::Uint), {descriptor});
  const Id zero = uint_constant(shader, 0);
  const Id view = shader.add_global(Op::TypeRuntimeArray, {}, {descriptor});
  shader.annotate(
      shader.create(Op::DecorateId, {}, {view, stride}, {static_cast<uint32_t>(spv::Decoration::ArrayStrideIdEXT)}));
  if (element->is_block() || !array.qualifiers.has(memory_qualifiers)) return view;

  const Id holder = shader.add_global(Op::TypeStruct, {}, {view});
  decorate(shader, holder, spv::Decoration::Block);
  decorate_member_flags(emitter, holder, 0, array.qualifiers.flags & memory_qualifiers);
  shader.annotate(shader.create(Op::MemberDecorateIdEXT, {}, {holder, zero},
                                {0, static_cast<uint32_t>(spv::Decoration::OffsetIdEXT)}));
  return holder;
}

}  // namespace

Id heap_of(Emitter& emitter, const Variable& array) {
  const bool of_samplers = array.type->element->kind == TypeKind::Sampler;
  Id& heap = emitter.heaps[of_samplers ? 1 : 0];
  if (heap) return heap;
  Shader& shader = emitter.shader;
  constexpr auto mode = static_cast<uint32_t>(Mode::UniformConstant);
  heap =
      shader.add_global(Op::UntypedVariableKHR, shader.intern(Op::TypeUntypedPointerKHR, {}, {}, {mode}), {}, {mode});
  set_name(shader, heap, of_samplers ? "sampler_heap" : "resource_heap");
  decorate(shader, heap, spv::Decoration::BuiltIn,
           {static_cast<uint32_t>(of_samplers ? spv::BuiltIn::SamplerHeapEXT : spv::BuiltIn::ResourceHeapEXT)});
  require_capability(emitter, spv::Capability::UntypedPointersKHR);
  return heap;
}

Id emit_heap_element(Emitter& emitter, const Variable& array, Id index, Flags flags) {
  Shader& shader = emitter.shader;
  const Id heap = heap_of(emitter, array);
  Id& view = emitter.heap_views[&array];
  if (!view) view = make_heap_view(emitter, array);
  SmallVector<Id> operands;
  operands.append(Ids{view, heap});
  if (shader.op(view) == Op::TypeStruct) operands.push_back(uint_constant(shader, 0));
  operands.push_back(index);
  const Id descriptor = emitter.builder.emit(Op::UntypedAccessChainKHR, shader.type_of(heap), operands, {}, flags);
  if (!array.type->element->is_block()) return descriptor;
  require_narrow_storage(emitter, array.type, array.storage());
  const Id pointer =
      pointer_type(shader, static_cast<Mode>(mode_of_heap_block(array)), stored_type(emitter, array.type->element));
  return emitter.builder.emit(Op::BufferPointerEXT, pointer, {descriptor}, {}, flags);
}

}  // namespace sheen::glsl
