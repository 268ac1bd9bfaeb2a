// Runs compute shaders on lavapipe.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace sheen::test {

using Buffer = std::vector<uint32_t>;

struct Dispatch {
  std::array<uint32_t, 3> groups{1, 1, 1};
  std::vector<Buffer> buffers;             // storage buffers of set 0, by binding
  std::map<uint32_t, uint32_t> constants;  // specialisation constants, by id
};

// Runs the entry point "main" and returns the buffers as it left them. Throws if a Vulkan call fails.
std::vector<Buffer> run_compute(const std::string& module, const Dispatch& dispatch);

}  // namespace sheen::test
