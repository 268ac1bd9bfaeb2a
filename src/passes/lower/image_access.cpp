#include "passes/lower/image_access.h"

#include <utility>

#include "ir/annotations.h"
#include "ir/walk.h"

namespace sheen {
namespace {

// In the order of their operands.
constexpr std::pair<ImageOperands, Id ImageAccess::*> optional_image_operands[] = {
    {ImageOperands::Bias, &ImageAccess::bias},
    {ImageOperands::Lod, &ImageAccess::lod},
    {ImageOperands::Grad, &ImageAccess::along_x},
    {ImageOperands::Grad, &ImageAccess::along_y},
    {ImageOperands::ConstOffset, &ImageAccess::constant_offset},
    {ImageOperands::Offset, &ImageAccess::offset},
    {ImageOperands::ConstOffsets, &ImageAccess::constant_offsets},
    {ImageOperands::Sample, &ImageAccess::sample},
    {ImageOperands::MinLod, &ImageAccess::least_lod},
    {ImageOperands::MakeTexelAvailable, &ImageAccess::available_scope},
    {ImageOperands::MakeTexelVisible, &ImageAccess::visible_scope},
    {ImageOperands::Offsets, &ImageAccess::offsets},
};

ImageType read_image_type(const Inst& type) {
  return {static_cast<spv::Dim>(type.literal(0)),
          type.literal(1),
          type.literal(2) != 0,
          type.literal(3) != 0,
          type.literal(4),
          static_cast<spv::ImageFormat>(type.literal(5))};
}

// Types and constants that are shared by their form give way to others, and anything else changes in place.
class ImageRetyper {
 public:
  ImageRetyper(Shader& shader, const std::function<void(ImageType&)>& change) : shader_(shader), change_(change) {}

  bool run() {
    if (std::ranges::none_of(shader_.globals, [&](Id id) { return changed_type(shader_[id]).has_value(); }))
      return false;
    // The list is made anew, so that each new type comes before its users.
    for (const Id id : std::exchange(shader_.globals, {})) {
      const size_t count = shader_.globals.size();
      const Id successor = shader_[id].removed() ? id : update_global(id);
      if (!std::exchange(is_listed_[successor], true) && shader_.globals.size() == count)
        shader_.globals.push_back(successor);
      if (successor == id) continue;
      successors_[id] = successor;
      shader_.remove(id);
    }
    for (const Id function : shader_.functions) {
      update(shader_[function]);
      for_each_in_function(shader_, function, [&](Id id) { update(shader_[id]); });
    }
    return true;
  }

 private:
  std::optional<ImageType> changed_type(const Inst& inst) const {
    if (inst.op != Op::TypeImage) return std::nullopt;
    ImageType type = read_image_type(inst);
    change_(type);
    return type == read_image_type(inst) ? std::nullopt : std::optional(type);
  }

  Id successor_of(Id id) const { return successors_.get(id) ? successors_.get(id) : id; }

  void update(Inst& inst) const {
    inst.type = successor_of(inst.type);
    for (Id& operand : inst.operands()) operand = successor_of(operand);
  }

  Id update_global(Id id) {
    Inst& inst = shader_[id];
    if (const std::optional<ImageType> type = changed_type(inst)) {
      return shader_.intern(Op::TypeImage, {}, {inst.operand(0)},
                            {static_cast<uint32_t>(type->dim), type->depth, type->is_arrayed ? 1U : 0U,
                             type->is_multisampled ? 1U : 0U, type->sampled, static_cast<uint32_t>(type->format)});
    }
    const bool is_shared = (inst.has(Trait::Type) || inst.op == Op::Undef) && inst.op != Op::TypeStruct &&
                           !has_any_decoration(shader_, id);
    if (!is_shared) {
      update(inst);
      return id;
    }
    SmallVector<Id> operands;
    for (const Id operand : inst.operands()) operands.push_back(successor_of(operand));
    if (!successors_.get(inst.type) && std::ranges::equal(operands, inst.operands())) return id;
    return shader_.intern(inst.op, successor_of(inst.type), operands, inst.literals());
  }

  Shader& shader_;
  const std::function<void(ImageType&)>& change_;
  SideTable<Id> successors_;
  SideTable<bool> is_listed_;
};

}  // namespace

uint32_t ImageType::axes() const {
  if (dim == spv::Dim::Dim1D || dim == spv::Dim::Buffer) return 1;
  return dim == spv::Dim::Dim3D || dim == spv::Dim::Cube ? 3 : 2;
}

ImageType image_type_of(const Shader& shader, Id value) {
  const Inst& type = shader[shader.type_of(value)];
  return read_image_type(type.op == Op::TypeSampledImage ? shader[type.operand(0)] : type);
}

bool change_image_types(Shader& shader, const std::function<void(ImageType&)>& change) {
  return ImageRetyper(shader, change).run();
}

ImageAccess::ImageAccess(const Inst& inst) : op(inst.op), image(image_of(inst)), coordinate(inst.operand(1)) {
  size_t next = op_info(op).leading_ids;
  if (next > 2) third = inst.operand(2);
  const uint32_t mask = inst.literals().empty() ? 0 : inst.literal(0);
  hints = mask;
  for (const auto& [bit, member] : optional_image_operands) {
    if ((mask & static_cast<uint32_t>(bit)) != 0) this->*member = inst.operand(next++);
    hints &= ~static_cast<uint32_t>(bit);
  }
}

void ImageAccess::write_to(Shader& shader, Id id) const {
  SmallVector<Id> operands{image, coordinate};
  if (third) operands.push_back(third);
  uint32_t mask = hints;
  for (const auto& [bit, member] : optional_image_operands) {
    if (!(this->*member)) continue;
    mask |= static_cast<uint32_t>(bit);
    operands.push_back(this->*member);
  }
  shader[id].op = op;
  shader.reshape(id, operands, Words(&mask, mask != 0 ? 1 : 0));
}

}  // namespace sheen
