// The Vulkan device of the tests and benchmarks, and the simple dispatches that most of them need.
#pragma once

#include <cstdlib>
#include <cstring>
#include <map>

#include "execute/vulkan/vulkan_device.h"
#include "spirv/bytes.h"

namespace sheen::test {

// Also for the programs that this one starts.
inline void select_lavapipe() {
  setenv("VK_DRIVER_FILES", SHEEN_VULKAN_DRIVER, 1);
  setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
}

// One for the process. It stays open, so that the driver is still loaded when leaks are given names.
inline run::Device& lavapipe() {
  static run::Device* const device = (select_lavapipe(), run::make_vulkan_device().release());
  return *device;
}

using Buffer = std::vector<uint32_t>;

struct WordDispatch {
  std::array<uint32_t, 3> groups{1, 1, 1};
  std::vector<Buffer> buffers;             // storage buffers of set 0, by binding
  std::map<uint32_t, uint32_t> constants;  // specialisation constants, by id
  Buffer push_constants;
};

inline run::Memory bytes_of_words(const Buffer& words) { return run::Memory(bytes_in(words)); }

struct BoundWords {
  explicit BoundWords(const WordDispatch& dispatch)
      : memory(dispatch.buffers.size()),
        work{.groups = dispatch.groups, .push_constants = bytes_of_words(dispatch.push_constants)} {
    for (uint32_t binding = 0; binding < memory.size(); ++binding) {
      memory[binding] = bytes_of_words(dispatch.buffers[binding]);
      work.bindings.push_back({.binding = binding, .elements = {{.memory = &memory[binding]}}});
    }
  }

  std::vector<run::Memory> memory;
  run::Dispatch work;
};

inline std::unique_ptr<run::ComputePipeline> load(run::Device& device, const std::string& module,
                                                  const WordDispatch& dispatch) {
  run::ComputeShader shader{.words = words_in(module)};
  for (const auto& [id, value] : dispatch.constants) shader.constants.push_back({id, value});
  return device.load(shader);
}

// Runs the entry point "main" and returns the buffers as it left them.
inline std::vector<Buffer> run_compute(run::Device& device, const std::string& module, const WordDispatch& dispatch) {
  const BoundWords bound(dispatch);
  load(device, module, dispatch)->dispatch(bound.work);
  std::vector<Buffer> results;
  for (const run::Memory& memory : bound.memory) results.push_back(words_in(memory));
  return results;
}

}  // namespace sheen::test
