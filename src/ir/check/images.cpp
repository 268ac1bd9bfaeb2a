// Sampling, reading and writing images: the texel, the coordinate and the optional operands.
#include "ir/check/subject.h"
#include "ir/grammar.h"

namespace sheen::check {
namespace {

bool compares_one_depth(Op op) { return record_of(op).families.all(Family::Sampling | Family::DepthComparison); }

uint32_t least_coordinates(Op op, const Inst& image) {
  const auto dim = static_cast<spv::Dim>(image.literal(0));
  // The face and the layer of a storage cube share a coordinate.
  if (dim == spv::Dim::Cube && in_family(op, Family::StorageImageAccess)) return 3;
  const uint32_t extra = in_family(op, Family::Projective) || image.literal(2) != 0 ? 1 : 0;
  if (dim == spv::Dim::Dim1D || dim == spv::Dim::Buffer) return 1 + extra;
  return (dim == spv::Dim::Dim3D || dim == spv::Dim::Cube ? 3 : 2) + extra;
}

Id texel_type(const Subject& subject) {
  const Op op = subject.inst.op;
  if (op == Op::ImageWrite) return subject.shader.type_of(written_texel(subject.inst));
  if (!in_family(op, Family::Sparse)) return subject.inst.type;
  const Inst& pair = subject.shader[subject.inst.type];
  if (pair.op != Op::TypeStruct || pair.operands().size() != 2 || subject.shader.op(pair.operand(0)) != Op::TypeInt)
    subject.reject_type("the result", subject.inst.type, "a struct of a residency code and a texel");
  return pair.operand(1);
}

void check_texel(const Subject& subject, const Inst& image) {
  const Op op = subject.inst.op;
  const Id type = texel_type(subject);
  const Numbers texel = subject.numbers(type);
  const Numbers sampled = subject.numbers(image.operand(0));
  if (texel.width == 0 || (sampled.kind != Op::TypeVoid && texel.kind != sampled.kind))
    subject.reject_type("the texel", type, "made of the image's sampled type");
  if (in_family(op, Family::StorageImageAccess)) return;
  if (!texel.may_have_lanes(compares_one_depth(op) ? 1 : 4))
    subject.reject_type("the texel", type, compares_one_depth(op) ? "a scalar" : "a vector of 4 components");
}

void check_image_operands(const Subject& subject) {
  using Mask = spv::ImageOperandsMask;
  if (subject.inst.literals().empty()) return;
  size_t next = op_info(subject.inst.op).leading_ids;
  const auto take = [&](Mask mask, Op kind, bool is_scalar) {
    if ((subject.inst.literal(0) & static_cast<uint32_t>(mask)) == 0) return;
    const Numbers numbers = subject.numbers(subject.operand_type(next));
    if (numbers.kind != kind || (is_scalar && numbers.lanes != 1))
      subject.reject_operand(
          next, formatted("{}{}", is_scalar ? "a scalar " : "of type ", kind == Op::TypeInt ? "integer" : "float"));
    ++next;
  };
  const bool is_sampled = subject.shader.op(subject.operand_type(0)) == Op::TypeSampledImage;
  take(Mask::Bias, Op::TypeFloat, true);
  take(Mask::Lod, is_sampled ? Op::TypeFloat : Op::TypeInt, true);
  take(Mask::Grad, Op::TypeFloat, false);
  take(Mask::Grad, Op::TypeFloat, false);
  take(Mask::ConstOffset, Op::TypeInt, false);
  take(Mask::Offset, Op::TypeInt, false);
  if ((subject.inst.literal(0) & static_cast<uint32_t>(Mask::ConstOffsets)) != 0) ++next;
  take(Mask::Sample, Op::TypeInt, true);
  take(Mask::MinLod, Op::TypeFloat, true);
}

// From SPIR-V 1.6's third revision, the image of a sampled image may differ from the operand in its depth hint.
bool same_but_for_depth(const Inst& left, const Inst& right) {
  for (const size_t index : {0U, 2U, 3U, 4U, 5U}) {
    if (left.literal(index) != right.literal(index)) return false;
  }
  return left.operand(0) == right.operand(0);
}

}  // namespace

void check_image(const Subject& subject) {
  const Shader& shader = subject.shader;
  const Inst& source = shader[subject.operand_type(0)];
  if (subject.inst.op == Op::Image) {
    subject.require_result(source.operand(0));
  } else if (subject.inst.op == Op::SampledImage) {
    if (!same_but_for_depth(source, shader[shader[subject.inst.type].operand(0)]))
      subject.reject_operand(0, "of the result's image type");
  } else {
    const Inst& image = source.op == Op::TypeImage ? source : shader[source.operand(0)];
    check_texel(subject, image);
    check_image_operands(subject);
    const uint32_t least = least_coordinates(subject.inst.op, image);
    if (subject.numbers(subject.operand_type(1)).components() < least)
      subject.reject_operand(1, formatted("a coordinate of at least {} components", least));
  }
}

}  // namespace sheen::check
