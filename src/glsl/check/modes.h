// What the layout qualifiers say about the shader as a whole.
#pragma once

#include <array>
#include <vector>

#include "glsl/check/types.h"

namespace sheen::glsl {

struct SpirvDecoration;

enum class Primitive : uint8_t {
  None,
  Points,
  Lines,
  LinesAdjacency,
  LineStrip,
  Triangles,
  TrianglesAdjacency,
  TriangleStrip,
  Quads,
  Isolines,
};

// What a layout qualifier of the shader as a whole sets.
enum class ShaderSetting : uint8_t {
  Mode,  // an execution mode without operands
  Primitive,
  LocalSize,
  LocalSizeId,
  Vertices,
  Primitives,
  Views,  // says nothing to Vulkan
  Invocations,
  PrimitiveCulling,
  Blending,  // says nothing to Vulkan
};

struct ShaderModes {
  std::array<LayoutValue, 3> local_size;
  std::array<LayoutValue, 3> local_size_id;
  LayoutValue vertices;  // `vertices` or `max_vertices`
  LayoutValue primitives;
  LayoutValue invocations;
  Primitive input_primitive = Primitive::None;
  Primitive output_primitive = Primitive::None;
  // The execution modes that take no operand.
  std::vector<spv::ExecutionMode> flags;
  bool primitive_culling = false;
  bool opacity_micromaps = false;
  // A pragma or a type turns these on, for the whole module.
  bool vulkan_memory_model = false;
  bool storage_buffer_class = false;  // in place of Uniform with BufferBlock
  bool physical_addresses = false;
  bool transform_feedback = false;
  bool several_streams = false;

  // From GL_EXT_spirv_intrinsics.
  std::vector<const SpirvDecoration*> spirv_modes;
  std::vector<spv::Capability> spirv_capabilities;
  std::vector<std::string_view> spirv_extensions;

  bool has_specialized_size() const { return local_size_id[0] || local_size_id[1] || local_size_id[2]; }
  bool has_size() const { return local_size[0] || local_size[1] || local_size[2] || has_specialized_size(); }
  bool has(spv::ExecutionMode mode) const {
    for (const spv::ExecutionMode flag : flags) {
      if (flag == mode) return true;
    }
    return false;
  }
  void add(spv::ExecutionMode mode) {
    if (!has(mode)) flags.push_back(mode);
  }
};

}  // namespace sheen::glsl
