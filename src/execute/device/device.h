// What runs shaders. Resources live in the caller's memory, and a dispatch changes them in place, so a device holds no
// state that a caller can see, and the same dispatch can be given to another device.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/resources.h"
#include "execute/device/format.h"
#include "support/error.h"

namespace sheen::run {

// The device lacks something that the work needs: a reason to skip a test, not to fail it. Any other trouble, such as
// a fault that a check found, is a plain CompileError.
class Unsupported : public CompileError {
 public:
  using CompileError::CompileError;
};

// See execute/device/ray_tracing.h.
struct RayPipeline;
struct Scene;
struct ShaderTables;

// The bytes behind a buffer or an image. Descriptors that name the same Memory alias.
using Memory = std::string;

// Texels lie without gaps. From the slowest index to the fastest: level, layer, z, y, x, sample.
struct ImageShape {
  uint32_t dimensions = 2;
  std::array<uint32_t, 3> extent{1, 1, 1};
  uint32_t levels = 1;
  uint32_t layers = 1;   // six for each cube
  uint32_t samples = 1;  // Vulkan cannot copy several, so there they start undefined and are not read back
  bool arrayed = false;
  bool cube = false;

  std::array<uint32_t, 3> extent_of(uint32_t level) const {
    return {std::max(extent[0] >> level, 1U), std::max(extent[1] >> level, 1U), std::max(extent[2] >> level, 1U)};
  }
  // With `levels`, the texels of the whole image.
  size_t texels_before(uint32_t level) const {
    size_t count = 0;
    for (uint32_t i = 0; i < level; i++) {
      const auto [width, height, depth] = extent_of(i);
      count += size_t{width} * height * depth * layers * samples;
    }
    return count;
  }
};

// These have Vulkan's numbers.
enum class Filter : uint8_t { Nearest, Linear };
enum class AddressMode : uint8_t { Repeat, MirroredRepeat, ClampToEdge, ClampToBorder, MirrorClampToEdge };
enum class Border : uint8_t { FloatTransparent, IntTransparent, FloatBlack, IntBlack, FloatWhite, IntWhite };
enum class Comparison : uint8_t { Never, Less, Equal, LessOrEqual, Greater, NotEqual, GreaterOrEqual, Always };

inline bool is_dynamic(DescriptorKind kind) {
  return kind == DescriptorKind::UniformBufferDynamic || kind == DescriptorKind::StorageBufferDynamic;
}

inline bool is_image(DescriptorKind kind) {
  return kind >= DescriptorKind::CombinedImageSampler && kind <= DescriptorKind::StorageImage;
}

struct Sampler {
  Filter magnify = Filter::Nearest;
  Filter minify = Filter::Nearest;
  Filter between_levels = Filter::Nearest;
  std::array<AddressMode, 3> address{};
  Border border = Border::FloatTransparent;
  float min_lod = 0;
  float max_lod = 1000;
  bool normalized = true;
  bool compare = false;
  Comparison comparison = Comparison::Never;

  bool operator==(const Sampler&) const = default;
};

inline constexpr size_t whole_size = ~size_t{0};

// The kind of its binding says which members count. Callers keep ranges and shapes within the memory.
struct Descriptor {
  Memory* memory = nullptr;
  size_t offset = 0;  // buffers, in bytes
  size_t range = whole_size;
  uint32_t dynamic_offset = 0;  // added to `offset`
  TexelFormat format;           // images and texel buffers
  ImageShape shape;
  uint32_t base_level = 0;  // the shader sees this level and the smaller ones
  Sampler sampler;
  const Scene* scene = nullptr;

  // The part of `memory` that a buffer shows.
  size_t start() const { return offset + dynamic_offset; }
  size_t size() const { return std::min(range, memory->size() - start()); }
};

struct Binding {
  uint32_t set = 0;
  uint32_t binding = 0;
  DescriptorKind kind = DescriptorKind::StorageBuffer;
  std::vector<Descriptor> elements;  // several for an array of descriptors
};

// Eight bytes that hold an offset into `target`. The device adds the target's address to them for the dispatch and
// subtracts it afterwards, so that results do not depend on where it put things. The target need not be bound.
struct DeviceAddress {
  Memory* holder = nullptr;  // null for the push constants
  size_t offset = 0;
  Memory* target = nullptr;
};

struct Dispatch {
  std::array<uint32_t, 3> groups{1, 1, 1};
  std::vector<Binding> bindings;
  Memory push_constants;
  std::vector<DeviceAddress> addresses;
  const ShaderTables* tables = nullptr;  // for a ray-tracing pipeline, whose `groups` are the size of the launch

  // Null if nothing is bound there.
  const Binding* find(uint32_t set, uint32_t binding) const {
    const auto found =
        std::ranges::find_if(bindings, [&](const Binding& one) { return one.set == set && one.binding == binding; });
    return found == bindings.end() ? nullptr : &*found;
  }
};

struct Outcome {
  std::vector<std::string> printed;  // one for each debug printf executed
  double seconds = 0;                // of executing, without compiling or copying
};

struct SpecConstant {
  uint32_t id = 0;
  uint64_t bits = 0;
  uint32_t size = 4;  // in bytes; 4 for a Boolean
};

struct ComputeShader {
  std::vector<uint32_t> words;  // a valid SPIR-V module, or see module_words.h
  std::string entry_point = "main";
  std::vector<SpecConstant> constants;
  uint32_t subgroup_size = 0;  // a power of two within the device's range, or 0 for the device's choice
  bool full_subgroups = false;
  bool varying_subgroup_size = false;
  bool robust_buffer_access = false;  // an access out of bounds is no fault: it reads zero and writes nothing
  uint32_t execution_model = 5;       // GLCompute, except in a ray-tracing pipeline
};

// A shader made ready to run. It must not outlive its device.
class ComputePipeline {
 public:
  virtual ~ComputePipeline() = default;
  virtual Outcome dispatch(const Dispatch& work) = 0;
};

struct SubgroupSizes {
  uint32_t least = 1;
  uint32_t most = 1;
};

// Those of Vulkan's limits that every device has. The defaults are the cpu device's.
struct Limits {
  struct Buffers {
    uint64_t alignment = 16;  // of offsets
    uint32_t range = ~0U;     // in bytes, or in texels
  };
  struct Offsets {
    int64_t least = -32;
    int64_t most = 31;

    bool holds(int64_t offset) const { return offset >= least && offset <= most; }
  };

  uint32_t push_constant_bytes = 256;
  uint32_t descriptor_sets = 32;
  Buffers uniform_buffers{.range = 65536};
  Buffers storage_buffers;
  Buffers texel_buffers;
  Offsets texel_offsets;
  Offsets gather_offsets;
};

// For one thread at a time.
class Device {
 public:
  virtual ~Device() = default;

  virtual std::string name() const = 0;
  // A Boolean member of one of Vulkan's feature or property structures, such as "shaderInt64", "variablePointers" or
  // "shaderDenormPreserveFloat16"; an extension of the device or instance, such as "VK_KHR_spirv_1_4"; or, as Amber
  // spells them, "SubgroupSupportedOperations.ballot" and "SubgroupSupportedStages.compute".
  virtual bool supports(std::string_view feature) const = 0;
  virtual SubgroupSizes subgroup_sizes() const = 0;
  virtual Limits limits() const = 0;
  // Whether a linear sampler may be used on images of a float format.
  virtual bool filters(const TexelFormat& texels) const = 0;
  // Whether it fills Outcome::printed.
  virtual bool prints() const { return false; }

  virtual std::unique_ptr<ComputePipeline> load(const ComputeShader& shader) = 0;
  virtual std::unique_ptr<ComputePipeline> load_rays(const RayPipeline& pipeline) = 0;
};

}  // namespace sheen::run
