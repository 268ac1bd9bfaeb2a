// Sorts the operands of image ops into an ImageAccess. Every image is fully resident.
#include "execute/interpreter/decoder.h"
#include "execute/interpreter/image_access.h"

namespace sheen::run::cpu {
namespace {

struct ImageOp {
  Step::Action action = nullptr;
  Numbers ImageAccess::* second = &ImageAccess::coordinate;  // what the operands after the image are
  Numbers ImageAccess::* third = nullptr;
};

ImageOp describe_image_op(Op op) {
  const bool compares = in_family(op, Family::DepthComparison);
  if (in_family(op, Family::Sampling))
    return {.action = sample_image, .third = compares ? &ImageAccess::reference : nullptr};
  if (in_family(op, Family::Gather))
    return {.action = gather_image, .third = compares ? &ImageAccess::reference : &ImageAccess::component};
  switch (op) {
    case Op::ImageWrite: return {.action = write_image, .third = &ImageAccess::texel};
    case Op::ImageTexelPointer: return {.action = point_at_texel, .third = &ImageAccess::sample};
    case Op::ImageQueryLod: return {query_lod};
    case Op::ImageQuerySizeLod: return {query_image, &ImageAccess::lod};
    case Op::ImageQuerySize:
    case Op::ImageQueryLevels:
    case Op::ImageQuerySamples: return {query_image, nullptr};
    default: return {in_family(op, Family::Fetch | Family::StorageImageAccess) ? read_image : nullptr};
  }
}

// In the order of their bits, which is that of their operands.
constexpr std::pair<spv::ImageOperandsMask, Numbers ImageAccess::*> optional_operands[] = {
    {spv::ImageOperandsMask::Bias, &ImageAccess::bias},
    {spv::ImageOperandsMask::Lod, &ImageAccess::lod},
    {spv::ImageOperandsMask::Grad, &ImageAccess::along_x},
    {spv::ImageOperandsMask::Grad, &ImageAccess::along_y},
    {spv::ImageOperandsMask::ConstOffset, &ImageAccess::offset},
    {spv::ImageOperandsMask::Offset, &ImageAccess::offset},
    {spv::ImageOperandsMask::ConstOffsets, &ImageAccess::offset},
    {spv::ImageOperandsMask::Sample, &ImageAccess::sample},
    {spv::ImageOperandsMask::MinLod, &ImageAccess::least_lod},
    {spv::ImageOperandsMask::MakeTexelAvailable, nullptr},
    {spv::ImageOperandsMask::MakeTexelVisible, nullptr},
    {spv::ImageOperandsMask::Offsets, &ImageAccess::offset},
};

Numbers numbers_at(const Decoder& decoder, Row row, Id type) {
  const TypeInfo& info = decoder.types[type];
  if (info.width == 0) fail("an operand of an image instruction is not made of numbers");
  return {row, info.rows, info.width, info.is_float};
}

ImageAccess describe_image(Decoder& decoder, Id image) {
  const Shader& shader = decoder.shader;
  ImageAccess access;
  Id type = shader.type_of(image);
  if (is_pointer(shader, type)) {
    type = pointee_type(shader, type);
    access.image = decoder.allocate(1);
    emit_load(decoder, access.image, image, type);
  } else {
    access.image = decoder.row(image);
  }
  if (shader.op(type) == Op::TypeSampledImage) type = shader[type].operand(0);
  const auto dim = static_cast<spv::Dim>(shader[type].literal(0));
  access.is_buffer = dim == spv::Dim::Buffer;
  access.is_cube = dim == spv::Dim::Cube;
  access.is_rectangle = dim == spv::Dim::Rect;
  access.is_subpass = dim == spv::Dim::SubpassData;
  access.arrayed = shader[type].literal(2) != 0;
  if (dim == spv::Dim::Dim1D || access.is_buffer) access.axes = 1;
  if (dim == spv::Dim::Dim3D || access.is_cube) access.axes = 3;
  return access;
}

void read_operands(Decoder& decoder, const Operation& operation, const ImageOp& form, ImageAccess& access) {
  size_t next = 1;
  const auto take = [&](Numbers ImageAccess::* role) {
    const Id operand = operation.operands[next++];
    if (role != nullptr) access.*role = numbers_at(decoder, decoder.row(operand), decoder.shader.type_of(operand));
  };
  if (form.second != nullptr) take(form.second);
  if (form.third != nullptr) take(form.third);
  for (const auto& [bit, role] : optional_operands) {
    if (!operation.literals.empty() && (operation.literals[0] & static_cast<uint32_t>(bit)) != 0) take(role);
  }
  // Further components mean nothing, so they may be undefined.
  access.coordinate.rows =
      std::min(access.coordinate.rows, access.axes + (access.arrayed || access.projective ? 1 : 0));
}

}  // namespace

bool decode_image(Decoder& decoder, const Operation& operation) {
  const Op op = operation.op;
  if (op == Op::ImageSparseTexelsResident) {
    decoder.emit_fill(decoder.define(operation.id), 1, 1);
    return true;
  }
  const ImageOp form = describe_image_op(op);
  if (form.action == nullptr) return false;
  ImageAccess access = describe_image(decoder, operation.operands[0]);
  access.projective = in_family(op, Family::Projective);
  read_operands(decoder, operation, form, access);
  const bool needs_derivatives =
      (form.action == sample_image && !access.lod && !access.along_x) || form.action == query_lod;
  if (needs_derivatives && decoder.program.stage != spv::ExecutionModel::Fragment)
    decoder.unsupported("derivatives in this stage");

  if (operation.type) {
    Row result = decoder.define(operation.id);
    Id type = operation.type;
    if (decoder.shader.op(type) == Op::TypeStruct) {
      decoder.emit_fill(result++, 1, 0);
      type = decoder.shader[type].operand(1);
    }
    access.texel = numbers_at(decoder, result, type);
  }
  if (access.texel.rows > 4) decoder.unsupported("texels of more than 4 components");
  decoder.emit(form.action, access.texel.row, operation.type ? access.texel.rows : 0, {}, decoder.keep(access));
  return true;
}

}  // namespace sheen::run::cpu
