// Turns a ray-tracing pipeline into one compute shader that uses ray queries (docs/guide/ray-tracing.md).
#pragma once

#include <array>
#include <string>

#include "ir/stages.h"
#include "passes/raytracing/import.h"
#include "passes/raytracing/stage.h"

namespace sheen::rt {

struct PipelineShader {
  std::string name;  // for messages
  Shader module;
  std::string entry_point;  // empty for the only one
  std::vector<SpecValue> constants;
};

// For each stage, an index into the pipeline's shaders.
using Group = std::array<std::optional<uint32_t>, RayStageCount>;

// The stage for which the first group that has this shader has it.
std::optional<RayStage> stage_in_groups(std::span<const Group> groups, uint32_t shader);

inline constexpr uint32_t deepest_recursion = 31;

struct FuseSettings {
  uint32_t recursion_depth = 1;
  uint32_t inline_budget = 10000;  // how many instructions inlining may add
  std::optional<uint32_t> stack_bytes;
  std::optional<uint32_t> descriptor_set;  // for the table and the status; by default the first above the shaders' own
  uint32_t first_binding = 0;              // their bindings count from it
  std::array<uint32_t, 3> workgroup_size{8, 8, 1};
};

struct Pipeline {
  std::vector<PipelineShader> shaders;
  std::vector<Group> groups;
  FuseSettings settings;
};

// The buffer that stands for the arguments of vkCmdTraceRaysKHR. Offsets are in bytes.
namespace table {
inline constexpr uint32_t binding = 0;
inline constexpr uint32_t launch_size = 0;
// Each region has three words: the offset of its first record in this buffer, its stride and its size.
enum Region : uint8_t { RayGenerations, Misses, Hits, Callables, RegionCount };
constexpr uint32_t region_at(uint32_t region) { return 16 + 12 * region; }
inline constexpr uint32_t header_size = region_at(RegionCount);
// A record is a handle, whose first word is 0 or the index of a group plus 1, and then the shaders' data.
inline constexpr uint32_t handle_size = 32;
}  // namespace table

// The buffer of one word, in which the shader sets these bits.
namespace status {
inline constexpr uint32_t binding = 1;
inline constexpr uint32_t stack_overflow = 1;
inline constexpr uint32_t too_deep = 2;
}  // namespace status

struct FusedShader {
  Shader shader;  // not optimised yet
  uint32_t descriptor_set = 0;
  uint32_t stack_bytes = 0;  // 0 if everything is inlined
};

// Runs `action`, and puts the shader's name before the message of any CompileError.
void blame(const std::string& name, const std::function<void()>& action);

// `optimise` runs on each of the pipeline's shaders. Throws a CompileError that names the shader or group at fault.
FusedShader fuse(Pipeline& pipeline, const Optimiser& optimise);

}  // namespace sheen::rt
