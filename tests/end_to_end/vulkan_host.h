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
  Buffer push_constants;
};

// Runs the entry point "main" and returns the buffers as it left them. Throws if a Vulkan call fails.
std::vector<Buffer> run_compute(const std::string& module, const Dispatch& dispatch);

// For each module, the CPU seconds of `runs` dispatches, without compiling. The modules take turns, so that they share
// the machine's noise.
std::vector<std::vector<double>> time_compute(const std::vector<std::string>& modules, const Dispatch& dispatch,
                                              int runs);

}  // namespace sheen::test
