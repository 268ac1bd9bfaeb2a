#include "analysis/changing_reads.h"

#include "ir/annotations.h"
#include "ir/image_operands.h"
#include "ir/lowered.h"

namespace sheen {
namespace {

// Vulkan's memory model qualifies the read, and GLSL's the variable or parameter.
Changing changing_texel(const Shader& shader, const Inst& read) {
  Id image = shader.resolve(image_of(read));
  while (shader.op(image) == Op::CopyObject || shader.op(image) == Op::Load || is_access_chain(shader.op(image)))
    image = shader.resolve(shader[image].operand(0));
  // What a read makes visible stays so for later reads, so it has an effect even if it is unused.
  if (has_image_operand(shader, read, ImageOperands::VolatileTexel | ImageOperands::MakeTexelVisible) ||
      has_decoration(shader, image, spv::Decoration::Volatile))
    return Changing::Volatile;
  // An image that cannot be traced to its variable may come from a coherent one.
  const bool is_traced = shader.op(image) == Op::Variable && mode_of(shader, image) == Mode::UniformConstant;
  return is_traced && !has_decoration(shader, image, spv::Decoration::Coherent) ? Changing::No : Changing::Coherent;
}

}  // namespace

Changing changing_read(const Shader& shader, MemoryModel& memory, const Inst& inst) {
  if (inst.op == Op::ImageRead || inst.op == Op::ImageSparseRead) return changing_texel(shader, inst);
  if (inst.op == Op::LoadMemory) {
    if (is_volatile_access(inst)) return Changing::Volatile;
    return memory_access(inst).qualifiers.any(MemoryQualifier::Coherent) ? Changing::Coherent : Changing::No;
  }
  if (inst.op != Op::Load)
    return has_image_operand(shader, inst, ImageOperands::VolatileTexel) ? Changing::Volatile : Changing::No;
  const MemoryModel::Root& root = memory.root(pointer_of(inst));
  if (root.is_volatile || !is_plain_access(inst)) return Changing::Volatile;
  return root.coherent ? Changing::Coherent : Changing::No;
}

}  // namespace sheen
