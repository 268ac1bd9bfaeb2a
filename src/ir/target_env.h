#pragma once

#include <cstdint>
#include <string_view>

namespace sheen {

struct TargetEnv {
  const char* name;      // as SPIRV-Tools spells it
  uint32_t spirv_minor;  // the newest SPIR-V that it admits is 1.this
  uint32_t vulkan_minor;
  bool opengl = false;

  uint32_t spirv_version() const { return 0x10000 | spirv_minor << 8; }
};

// An empty name gives the default for source text. Throws a CompileError that lists the names.
const TargetEnv& find_target_env(std::string_view name);

// The oldest Vulkan that admits a module with this version word.
const TargetEnv& oldest_vulkan_for(uint32_t spirv_version);

}  // namespace sheen
