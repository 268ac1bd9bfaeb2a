#include "ir/target_env.h"

#include <array>

#include "support/error.h"

namespace sheen {
namespace {

// Vulkan first, from oldest to newest.
constexpr auto target_envs = std::to_array<TargetEnv>({
    {"vulkan1.0", 0, 0},
    {"vulkan1.1", 3, 1},
    {"vulkan1.1spv1.4", 4, 1},
    {"vulkan1.2", 5, 2},
    {"vulkan1.3", 6, 3},
    {"vulkan1.4", 6, 4},
    {"opengl4.5", 0, 0, true},
    {"spv1.0", 0, 0},
    {"spv1.1", 1, 1},
    {"spv1.2", 2, 1},
    {"spv1.3", 3, 1},
    {"spv1.4", 4, 1},
    {"spv1.5", 5, 2},
    {"spv1.6", 6, 3},
});

}  // namespace

const TargetEnv& find_target_env(std::string_view name) {
  if (name.empty()) name = "vulkan1.2";
  if (name == "opengl") name = "opengl4.5";
  for (const TargetEnv& env : target_envs) {
    if (env.name == name) return env;
  }
  std::string names;
  for (const TargetEnv& env : target_envs) names += formatted(" {}", env.name);
  fail("unknown target environment '{}'; choose from{}", name, names);
}

const TargetEnv& oldest_vulkan_for(uint32_t spirv_version) {
  for (const TargetEnv& env : target_envs) {
    if (env.spirv_version() >= spirv_version) return env;
  }
  fail("no version of Vulkan admits SPIR-V {}.{}", spirv_version >> 16, spirv_version >> 8 & 0xFF);
}

}  // namespace sheen
