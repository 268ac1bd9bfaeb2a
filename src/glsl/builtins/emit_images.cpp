// Sampling, and the access and queries of textures and images.
#include "glsl/builtins/emit_call.h"
#include "glsl/check/nodes.h"
#include "ir/constants.h"
#include "ir/types.h"

namespace sheen::glsl {
namespace {

using ImageMask = spv::ImageOperandsMask;

// The operands of an image instruction. The optional ones must be added in the order of their bits.
class ImageInstruction {
 public:
  explicit ImageInstruction(const EvaluatedCall& call) : call_(call) {}

  void add(Id operand) {
    if (operand) operands_.push_back(operand);
  }
  void add_option(ImageMask bit, Id operand) {
    if (operand) set(bit);
    add(operand);
  }
  void set(ImageMask bit) { mask_ |= static_cast<uint32_t>(bit); }

  void add_offsets() {
    if (call_.has(Role::Offset)) {
      const bool is_constant = call_.argument(Role::Offset).is_constant_expression();
      add_option(is_constant ? ImageMask::ConstOffset : ImageMask::Offset, call_.value(Role::Offset));
    }
    add_option(ImageMask::ConstOffsets, call_.value(Role::Offsets));
  }

  Id finish(Op op) {
    const Base base = call_.argument(0).type->base;
    if ((base == Base::Int || base == Base::Uint) && call_.shader.version >= spirv_version(1, 4))
      set(is_signed_integer(base) ? ImageMask::SignExtend : ImageMask::ZeroExtend);
    return call_.finish(op, operands_, Words(&mask_, mask_ != 0 ? 1 : 0));
  }

 private:
  const EvaluatedCall& call_;
  SmallVector<Id> operands_;
  uint32_t mask_ = 0;
};

// The first argument without its sampler.
Id bare_image(const EvaluatedCall& call) {
  const Id value = call.value(0);
  const Inst& type = call.shader[call.shader.type_of(value)];
  if (type.op != Op::TypeSampledImage) return value;
  return call.builder.emit(Op::Image, type.operand(0), {value}, {}, call.shader[value].flags & Flag::NonUniform);
}

// A subpass is read where the fragment is.
Id texel_address(const EvaluatedCall& call) {
  if (call.argument(0).type->kind != TypeKind::SubpassInput) return call.value(Role::P);
  return constant_of(call.shader, ir_type(call.emitter, basic_type(Base::Int, 2)), 0);
}

Op sampling_op(const EvaluatedCall& call, bool compares, bool is_explicit) {
  using enum Op;
  const bool is_sparse = call.has(Role::Texel);
  if (call.form() == Form::Gather) {
    constexpr Op gathers[2][2] = {{ImageGather, ImageDrefGather}, {ImageSparseGather, ImageSparseDrefGather}};
    return gathers[is_sparse][compares];
  }
  constexpr Op plain[2][2] = {{ImageSampleImplicitLod, ImageSampleExplicitLod},
                              {ImageSampleDrefImplicitLod, ImageSampleDrefExplicitLod}};
  constexpr Op projective[2][2] = {{ImageSampleProjImplicitLod, ImageSampleProjExplicitLod},
                                   {ImageSampleProjDrefImplicitLod, ImageSampleProjDrefExplicitLod}};
  constexpr Op sparse[2][2] = {{ImageSparseSampleImplicitLod, ImageSparseSampleExplicitLod},
                               {ImageSparseSampleDrefImplicitLod, ImageSparseSampleDrefExplicitLod}};
  if (call.form() == Form::Project) return projective[compares][is_explicit];
  return (is_sparse ? sparse : plain)[compares][is_explicit];
}

// GLSL puts the divisor last, and SPIR-V right after the coordinates.
Id projective_coordinates(const EvaluatedCall& call) {
  const Id given = call.value(Role::P);
  const uint32_t last = call.argument(Role::P).type->rows - 1;
  const Dim dim = call.argument(0).type->image.dim;
  const uint32_t wanted = dim == Dim::D1 ? 1 : dim == Dim::D3 ? 3 : 2;
  if (wanted == last) return given;
  return call.builder.insert(call.builder.extract(given, {last}), given, {wanted});
}

// It is an argument of its own only where the coordinates have no room for it.
Id depth_to_compare(const EvaluatedCall& call) {
  if (!call.argument(0).type->image.shadow || call.has(Role::Compare)) return call.value(Role::Compare);
  const uint32_t lane = call.form() == Form::Project ? 2 : call.argument(Role::P).type->rows - 1;
  return call.builder.extract(call.value(Role::P), {lane});
}

// Under the Vulkan memory model, each access says what an image's decorations otherwise would.
void add_memory_qualifiers(const EvaluatedCall& call, ImageInstruction& instruction) {
  if (!call.emitter.checker.modes.vulkan_memory_model) return;
  const QualifierSet qualifiers = access_qualifiers(call.argument(0));
  const spv::Scope scope = coherence_scope(call.emitter, qualifiers);
  if (scope != spv::Scope::Max) {
    instruction.add_option(call.op() == Op::ImageWrite ? ImageMask::MakeTexelAvailable : ImageMask::MakeTexelVisible,
                           memory_scope(call.emitter, scope));
  }
  if (scope != spv::Scope::Max || qualifiers.any(Qualifier::NonPrivate)) instruction.set(ImageMask::NonPrivateTexel);
  if (qualifiers.any(Qualifier::Volatile)) instruction.set(ImageMask::VolatileTexel);
  if (qualifiers.any(Qualifier::NonTemporal) && call.shader.version >= spirv_version(1, 6))
    instruction.set(ImageMask::Nontemporal);
}

}  // namespace

Id emit_sampling(const EvaluatedCall& call) {
  const bool is_gather = call.form() == Form::Gather;
  const Id depth = depth_to_compare(call);
  Id level = call.value(Role::Lod);
  if (!level && !is_gather && !call.has(Role::Dx) && !has_derivatives(call.emitter.checker))
    level = constant_of(call.shader, float_type(call.shader, 32), 0);

  ImageInstruction instruction(call);
  instruction.add(call.value(0));
  instruction.add(call.form() == Form::Project ? projective_coordinates(call) : call.value(Role::P));
  instruction.add(depth);
  if (is_gather && !depth)
    instruction.add(constant_of(call.shader, int_type(call.shader, 32, true), call.number(Role::Component)));
  instruction.add_option(ImageMask::Bias, call.value(Role::Bias));
  instruction.add_option(ImageMask::Lod, level);
  instruction.add_option(ImageMask::Grad, call.value(Role::Dx));
  instruction.add(call.value(Role::Dy));
  instruction.add_offsets();
  instruction.add_option(ImageMask::MinLod, call.value(Role::MinLod));
  return instruction.finish(sampling_op(call, static_cast<bool>(depth), level || call.has(Role::Dx)));
}

Id emit_texel_access(const EvaluatedCall& call) {
  ImageInstruction instruction(call);
  instruction.add(bare_image(call));
  instruction.add(texel_address(call));
  instruction.add(call.value(Role::Data));
  instruction.add_option(ImageMask::Lod, call.value(Role::Lod));
  instruction.add_offsets();
  instruction.add_option(ImageMask::Sample, call.value(Role::Sample));
  if (call.argument(0).type->kind == TypeKind::Image) add_memory_qualifiers(call, instruction);
  return instruction.finish(call.op());
}

Id emit_image_query(const EvaluatedCall& call) {
  SmallVector<Id> operands;
  operands.push_back(bare_image(call));
  if (call.argument(0).type->kind == TypeKind::SubpassInput) operands.push_back(texel_address(call));
  for (size_t index = 1; index < call.size(); ++index) operands.push_back(call.value(index));
  return call.finish(call.has(Role::Lod) ? Op::ImageQuerySizeLod : call.op(), operands);
}

}  // namespace sheen::glsl
