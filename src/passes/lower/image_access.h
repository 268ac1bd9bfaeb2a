// Editing the instructions that sample, gather, fetch, read or write an image, and the types of images.
#pragma once

#include <functional>

#include "ir/image_operands.h"
#include "passes/edit/math.h"

namespace sheen {

// The literals of a TypeImage.
struct ImageType {
  spv::Dim dim;
  uint32_t depth;
  bool is_arrayed;
  bool is_multisampled;
  uint32_t sampled;  // 1 for an image that is fetched from, and 2 for one that is read
  spv::ImageFormat format;

  // How many coordinates find a place within one layer.
  uint32_t axes() const;
  bool operator==(const ImageType&) const = default;
};
// Of an image, or of a sampled image.
ImageType image_type_of(const Shader& shader, Id value);

// Changes image types wherever they occur. Returns whether it changed any. The code has to suit the new types.
bool change_image_types(Shader& shader, const std::function<void(ImageType&)>& change);

inline bool is_image_access(Op op) {
  return in_family(op, Family::Sampling | Family::Gather | Family::Fetch | Family::StorageImageAccess);
}

// The operands of such an instruction, by name. Those that it lacks are none.
struct ImageAccess {
  explicit ImageAccess(const Inst& inst);

  // Makes an instruction this access.
  void write_to(Shader& shader, Id id) const;

  Op op;
  Id image;
  Id coordinate;
  Id third;  // a reference, a gather's component or a written texel
  Id bias;
  Id lod;
  Id along_x;
  Id along_y;
  Id constant_offset;
  Id offset;
  Id constant_offsets;
  Id sample;
  Id least_lod;
  Id available_scope;
  Id visible_scope;
  Id offsets;
  uint32_t hints = 0;  // the bits of the image operands that take no id
};

}  // namespace sheen
