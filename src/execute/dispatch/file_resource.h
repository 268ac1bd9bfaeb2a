#pragma once

#include "analysis/resources.h"
#include "execute/device/image_uses.h"
#include "execute/dispatch/contents.h"

namespace sheen {

// One buffer or image of `sheen run`, and the files that it comes from and goes to.
class FileResource {
 public:
  FileResource(const run::Reflection& reflection, const run::Resource& resource)
      : reflection_(reflection), resource_(resource) {}

  // What the flags say of it.
  std::string input;
  std::string output;
  std::string size;
  std::string texel_format;

  DescriptorKind kind() const { return resource_.kind; }
  bool is_image() const { return run::is_image(kind()); }
  // An image that has neither an input nor a size takes that of `other_image`, if there is one.
  void load(const FileResource* other_image);
  // For a loaded sampler that the instruction may take.
  void suit_sampler_to(const run::ImageUse& use);
  const run::Descriptor& descriptor() const { return descriptor_; }
  // The invocations that would give one to each texel or element; none for a block of a fixed size.
  std::optional<std::array<uint32_t, 3>> extent() const;
  // The bytes of its output file.
  std::string encode() const;

 private:
  bool has_texels() const { return resource_.kind < DescriptorKind::UniformBuffer; }
  void choose_format();
  void load_buffer();
  void load_image(const FileResource* other_image);
  void read_input();
  void set_shape(std::vector<uint32_t> sizes);
  std::vector<uint32_t> parse_size() const;

  const run::Reflection& reflection_;
  const run::Resource& resource_;
  ContentLayout layout_;
  run::Memory memory_;
  run::Descriptor descriptor_;
};

}  // namespace sheen
