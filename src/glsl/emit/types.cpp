#include "glsl/emit/types.h"

#include "glsl/emit/decorations.h"
#include "glsl/emit/expressions.h"
#include "ir/annotations.h"
#include "ir/constants.h"
#include "ir/types.h"

namespace sheen::glsl {
namespace {

using spv::Capability;

Id encoded_float_type(Shader& shader, uint32_t width, spv::FPEncoding encoding) {
  return shader.intern(Op::TypeFloat, {}, {}, {width, static_cast<uint32_t>(encoding)});
}

Id basic_ir_type(Emitter& emitter, const Type* type, Base base) {
  const Id column = vector_type(emitter.shader, ir_type(emitter, base), type->rows);
  return type->is_matrix() ? emitter.shader.intern(Op::TypeMatrix, {}, {column}, {type->columns}) : column;
}

void require_image_capabilities(Emitter& emitter, const Type* type) {
  const ImageShape& shape = type->image;
  const bool is_storage = type->kind == TypeKind::Image;
  const auto require = [&](bool is_needed, Capability for_storage, Capability for_sampling) {
    if (is_needed) require_capability(emitter, is_storage ? for_storage : for_sampling);
  };
  require(shape.dim == Dim::D1, Capability::Image1D, Capability::Sampled1D);
  require(shape.dim == Dim::Rect, Capability::ImageRect, Capability::SampledRect);
  require(shape.dim == Dim::Buffer, Capability::ImageBuffer, Capability::SampledBuffer);
  require(shape.dim == Dim::Cube && shape.arrayed, Capability::ImageCubeArray, Capability::SampledCubeArray);
  if (is_storage && shape.multisampled) require_capability(emitter, Capability::StorageImageMultisample);
  if (is_storage && shape.multisampled && shape.arrayed) require_capability(emitter, Capability::ImageMSArray);
  if (bit_width(type->base) == 64) require_capability(emitter, Capability::Int64ImageEXT);
}

Id image_ir_type(Emitter& emitter, const Type* type) {
  const ImageShape& shape = type->image;
  static_assert(static_cast<spv::Dim>(Dim::Buffer) == spv::Dim::Buffer &&
                static_cast<spv::Dim>(Dim::D1) == spv::Dim::Dim1D);
  auto dim = static_cast<spv::Dim>(shape.dim);
  if (type->kind == TypeKind::SubpassInput) dim = spv::Dim::SubpassData;
  if (type->kind == TypeKind::Attachment) dim = spv::Dim::TileImageDataEXT;
  const bool is_sampled = type->kind == TypeKind::Texture || type->kind == TypeKind::SampledTexture;
  require_image_capabilities(emitter, type);
  const Id image = emitter.shader.intern(Op::TypeImage, {}, {ir_type(emitter, type->base)},
                                         {static_cast<uint32_t>(dim), shape.shadow, shape.arrayed, shape.multisampled,
                                          is_sampled ? 1U : 2U, static_cast<uint32_t>(shape.format)});
  // SPIR-V 1.6 has no buffer with a sampler, which a buffer never needed.
  const bool has_sampler = type->kind == TypeKind::SampledTexture &&
                           (shape.dim != Dim::Buffer || emitter.shader.version < spirv_version(1, 6));
  return has_sampler ? emitter.shader.intern(Op::TypeSampledImage, {}, {image}) : image;
}

Id array_ir_type(Emitter& emitter, const Type* type, MemoryLayout layout) {
  Shader& shader = emitter.shader;
  const bool is_runtime = type->is_unsized_array() && type->length.implicit->runtime;
  SmallVector<Id, 2> operands;
  operands.push_back(stored_type(emitter, type->element, layout));
  if (!is_runtime) operands.push_back(extent_constant(emitter, {current_length(type), type->length.specialized}));
  const Op op = is_runtime ? Op::TypeRuntimeArray : Op::TypeArray;
  if (layout.packing == Packing::None) {
    if (is_runtime) require_capability(emitter, Capability::RuntimeDescriptorArray);
    return shader.intern(op, {}, operands);
  }
  const Id array = shader.add_global(op, {}, operands);
  decorate(shader, array, spv::Decoration::ArrayStride, {static_cast<uint32_t>(array_stride(type, layout))});
  return array;
}

Id struct_ir_type(Emitter& emitter, const Type* type, MemoryLayout layout) {
  if (type->is_block()) layout = layout_of_block(type);
  SmallVector<Id> members;
  for (const Member& member : type->members())
    members.push_back(stored_type(emitter, member.type, member_layout(member, layout)));
  const Id id = emitter.shader.add_global(Op::TypeStruct, {}, members);
  decorate_structure(emitter, id, type, layout);
  return id;
}

// Its block follows once the type that is being made is complete, since that may be the block, or a part of it.
Id reference_ir_type(Emitter& emitter, const Type* type) {
  const Id pointer = emitter.shader.add_global(Op::TypePointer, {}, {sheen::void_type(emitter.shader)},
                                               {static_cast<uint32_t>(Mode::PhysicalStorageBuffer)});
  emitter.incomplete_references.emplace_back(pointer, type->element);
  require_narrow_storage(emitter, type->element, Storage::Buffer);
  return pointer;
}

Id cooperative_matrix_ir_type(Emitter& emitter, const Type* type) {
  const MatrixShape& shape = *type->matrix;
  SmallVector<Id> operands;
  operands.append(Ids{ir_type(emitter, type->base), extent_constant(emitter, shape.scope),
                      extent_constant(emitter, shape.rows), extent_constant(emitter, shape.columns)});
  if (type->kind == TypeKind::CooperativeMatrixNV)
    return emitter.shader.intern(Op::TypeCooperativeMatrixNV, {}, operands);
  if (type->base >= Base::BFloat16) {
    const bool is_bfloat = type->base == Base::BFloat16;
    require_capability(emitter,
                       is_bfloat ? Capability::BFloat16CooperativeMatrixKHR : Capability::Float8CooperativeMatrixEXT);
    // That implies these two, but only a capability that is declared brings its extension.
    require_capability(emitter, is_bfloat ? Capability::BFloat16TypeKHR : Capability::Float8EXT);
    require_capability(emitter, Capability::CooperativeMatrixKHR);
  }
  operands.push_back(extent_constant(emitter, shape.use));
  return emitter.shader.intern(Op::TypeCooperativeMatrixKHR, {}, operands);
}

Id tensor_ir_type(Emitter& emitter, const Type* type) {
  Shader& shader = emitter.shader;
  const bool is_view = type->kind == TypeKind::TensorView;
  SmallVector<Id> operands;
  for (const Extent& parameter : type->tensor)
    operands.push_back(is_view && operands.size() == 1 ? bool_constant(shader, parameter.value != 0)
                                                       : extent_constant(emitter, parameter));
  return shader.intern(is_view ? Op::TypeTensorViewNV : Op::TypeTensorLayoutNV, {}, operands);
}

Id make_ir_type(Emitter& emitter, const Type* type, MemoryLayout layout) {
  Shader& shader = emitter.shader;
  switch (type->kind) {
    case TypeKind::Scalar:
    case TypeKind::Vector:
    case TypeKind::Matrix: return basic_ir_type(emitter, type, type->base);
    case TypeKind::LongVector:
      require_capability(emitter, Capability::LongVectorEXT);
      if (type->length.specialized == nullptr)
        return shader.intern(Op::TypeVector, {}, {ir_type(emitter, type->base)}, {type->components});
      return shader.intern(Op::TypeVectorIdEXT, {},
                           {ir_type(emitter, type->base), extent_constant(emitter, type->length)});
    case TypeKind::Array: return array_ir_type(emitter, type, layout);
    case TypeKind::Struct:
    case TypeKind::Block: return struct_ir_type(emitter, type, layout);
    case TypeKind::Reference: return reference_ir_type(emitter, type);
    case TypeKind::CooperativeMatrix:
    case TypeKind::CooperativeMatrixNV: return cooperative_matrix_ir_type(emitter, type);
    case TypeKind::TensorLayout:
    case TypeKind::TensorView: return tensor_ir_type(emitter, type);
    case TypeKind::Spirv: {
      const SpirvOperands operands = emit_spirv_operands(emitter, type->spirv->operands);
      return shader.intern(type->spirv->op, {}, operands.ids, operands.literals);
    }
    case TypeKind::Sampler: return shader.intern(Op::TypeSampler);
    case TypeKind::Texture:
    case TypeKind::SampledTexture:
    case TypeKind::Image:
    case TypeKind::SubpassInput:
    case TypeKind::Attachment: return image_ir_type(emitter, type);
    case TypeKind::AccelerationStructure:
      if (!includes(in_stage::ray_tracing, emitter.checker.dialect.stage))
        require_capability(emitter, Capability::RayQueryKHR);
      return shader.intern(Op::TypeAccelerationStructureKHR);
    case TypeKind::RayQuery: return shader.intern(Op::TypeRayQueryKHR);
    case TypeKind::HitObject: return shader.intern(Op::TypeHitObjectEXT);
    case TypeKind::HitObjectNV: return shader.intern(Op::TypeHitObjectNV);
    default: return sheen::void_type(shader);
  }
}

void complete_references(Emitter& emitter) {
  while (!emitter.incomplete_references.empty()) {
    const auto [pointer, block] = emitter.incomplete_references.back();
    emitter.incomplete_references.pop_back();
    const Id pointee = stored_type(emitter, block);
    emitter.shader[pointer].operand(0) = pointee;
  }
}

}  // namespace

Id stored_type(Emitter& emitter, const Type* type, MemoryLayout layout) {
  if (type->base == Base::Bool && layout.packing != Packing::None) type = with_base(type, Base::Uint);
  if (!type->is_array() && !type->is_struct()) layout = {};
  if (!type->holds.any(Holds::Matrix) || layout.packing == Packing::None) layout.row_major = false;
  const uint64_t key = uint64_t{reinterpret_cast<uintptr_t>(type)} << 4 | static_cast<uint64_t>(layout.packing) << 2 |
                       (layout.row_major ? 2 : 0) | (layout.is_invariant ? 1 : 0);
  if (const auto known = emitter.types.find(key); known != emitter.types.end()) return known->second;
  ++emitter.types_in_progress;
  const Id id = make_ir_type(emitter, type, layout);
  emitter.types.emplace(key, id);
  if (emitter.types_in_progress == 1) complete_references(emitter);
  --emitter.types_in_progress;
  return id;
}

Id ir_type(Emitter& emitter, const Type* type) { return stored_type(emitter, type); }

Id ir_type(Emitter& emitter, Base base) {
  Shader& shader = emitter.shader;
  switch (base) {
    case Base::Bool: return sheen::bool_type(shader);
    case Base::BFloat16: return encoded_float_type(shader, 16, spv::FPEncoding::BFloat16KHR);
    case Base::FloatE5M2: return encoded_float_type(shader, 8, spv::FPEncoding::Float8E5M2EXT);
    case Base::FloatE4M3: return encoded_float_type(shader, 8, spv::FPEncoding::Float8E4M3EXT);
    default:
      return is_floating(base) ? sheen::float_type(shader, bit_width(base))
                               : sheen::int_type(shader, bit_width(base), is_signed_integer(base));
  }
}

Id extent_constant(Emitter& emitter, const Extent& extent) {
  return extent.specialized != nullptr ? emit_value(emitter, *extent.specialized)
                                       : uint_constant(emitter.shader, extent.value);
}

void require_narrow_storage(Emitter& emitter, const Type* type, Storage storage) {
  using enum Capability;
  const auto require = [&](Capability for_8_bits, Capability for_16_bits) {
    if (type->holds.any(Holds::Int8)) require_capability(emitter, for_8_bits);
    if (type->holds.any(Holds::Int16 | Holds::Float16)) require_capability(emitter, for_16_bits);
  };
  switch (storage) {
    case Storage::Input:
    case Storage::Output: require(Int8, StorageInputOutput16); return;
    case Storage::Uniform: require(UniformAndStorageBuffer8BitAccess, UniformAndStorageBuffer16BitAccess); return;
    case Storage::PushConstant: require(StoragePushConstant8, StoragePushConstant16); return;
    case Storage::Buffer:
      require(emitter.checker.modes.storage_buffer_class ? StorageBuffer8BitAccess : UniformAndStorageBuffer8BitAccess,
              StorageBuffer16BitAccess);
      return;
    case Storage::Shared:
      if (without_arrays(type)->is_block())
        require(WorkgroupMemoryExplicitLayout8BitAccessKHR, WorkgroupMemoryExplicitLayout16BitAccessKHR);
      return;
    default: return;
  }
}

}  // namespace sheen::glsl
