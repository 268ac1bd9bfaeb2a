// What a device needs to trace rays. Flags have Vulkan's numbers.
#pragma once

#include <functional>
#include <optional>

#include "execute/device/device.h"
#include "ir/stages.h"

namespace sheen::run {

struct Geometry {
  static constexpr uint32_t opaque = 1;

  bool is_boxes = false;
  uint32_t flags = 0;
  std::vector<float> numbers;  // three corners for each triangle, or the least and the greatest of each box

  size_t primitive_count() const { return numbers.size() / (is_boxes ? 6 : 9); }
};

// A bottom-level acceleration structure: all triangles, or all boxes.
using Model = std::vector<Geometry>;

struct Instance {
  static constexpr uint32_t cull_disable = 1;
  static constexpr uint32_t flip_facing = 2;
  static constexpr uint32_t force_opaque = 4;
  static constexpr uint32_t force_no_opaque = 8;

  const Model* model = nullptr;
  std::array<float, 12> transform{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};  // three rows
  uint32_t custom_index = 0;
  uint32_t mask = 0xFF;
  uint32_t record_offset = 0;
  uint32_t flags = 0;
};

// A top-level acceleration structure.
struct Scene {
  std::vector<Instance> instances;
};

constexpr uint32_t execution_model(RayStage stage) { return static_cast<uint32_t>(stage_info(stage).model); }

struct RayShader {
  std::string name;  // for messages
  ComputeShader code;
  // If it has been split at its calls: the name of its frame, and how many words of that outlast each call. The entry
  // points after its own resume it.
  std::string frame;
  std::vector<uint32_t> frame_words;
};

// For each stage, an index into the pipeline's shaders.
using RayGroup = std::array<std::optional<uint32_t>, RayStageCount>;

struct RayPipeline {
  std::vector<RayShader> shaders;
  std::vector<RayGroup> groups;
  uint32_t recursion_depth = 1;
};

struct ShaderRecord {
  std::optional<uint32_t> group;  // none for a handle of zeros
  Memory data;
};

struct ShaderTables {
  enum Region : uint8_t { RayGenerations, Misses, Hits, Callables, RegionCount };
  std::array<std::vector<ShaderRecord>, RegionCount> regions;
};

// The tables in one buffer, after `header_size` bytes of zeros.
struct PackedTables {
  struct Region {
    uint32_t offset = 0;
    uint32_t stride = 0;
    uint32_t size = 0;
  };

  PackedTables(const ShaderTables& tables, uint32_t header_size, uint32_t handle_size, uint32_t alignment,
               const std::function<Memory(uint32_t group)>& handle_of = nullptr);

  Memory bytes;
  std::array<Region, ShaderTables::RegionCount> regions;
};

}  // namespace sheen::run
