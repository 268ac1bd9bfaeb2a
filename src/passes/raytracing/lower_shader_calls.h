// Turns a ray-tracing shader into a start shader and a resume shader for each call (docs/guide/ray-tracing.md).
#pragma once

#include <string>
#include <vector>

#include "passes/raytracing/stage.h"

namespace sheen::rt {

struct FrameEntry {
  std::string what;
  uint32_t bytes = 0;  // 0 for a value that is computed again
};

struct CallCost {
  bool is_trace = false;
  std::string file;  // empty if the shader has no lines
  uint32_t line = 0;
  uint32_t frame_words = 0;  // of the frame variable, those that must outlast the call
  uint32_t bytes = 0;        // with the payload and the addresses that whoever runs the shaders has to keep
  uint32_t plain_bytes = 0;  // the same if everything live were stored whole
  std::vector<FrameEntry> entries;
};

inline constexpr std::string_view frame_name = "sheen.frame";

// The shader must have one entry point. Those that follow it afterwards resume after its calls, in the order of the
// result. `optimise`, if given, runs before the cut. Throws a CompileError for what cannot be split.
std::vector<CallCost> lower_shader_calls(Shader& shader, const Optimiser& optimise = nullptr);

// As a pass. It leaves alone a shader that makes no calls, or that has been split.
bool lower_shader_calls_pass(Shader& shader);

}  // namespace sheen::rt
