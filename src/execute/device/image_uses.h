// Which descriptors each image instruction of a shader takes.
#pragma once

#include <compare>

#include "execute/device/reflection.h"

namespace sheen::run {

struct DescriptorSource {
  Id variable;                      // none if it cannot be told
  std::optional<uint32_t> element;  // none if it is chosen at run time

  auto operator<=>(const DescriptorSource&) const = default;
};

// An instruction that samples, gathers, fetches, reads or writes.
struct ImageUse {
  const Inst* inst = nullptr;
  DescriptorSource image;
  DescriptorSource sampler;

  bool samples() const;
  bool gathers() const;
  bool compares() const;
  bool has(spv::ImageOperandsMask operands) const;
  // The operand that holds its offset or offsets, if it has one.
  Id offset() const;
};

// An instruction in a function appears once for each set of descriptors that the function is given.
std::vector<ImageUse> find_image_uses(const Reflection& reflection);

}  // namespace sheen::run
