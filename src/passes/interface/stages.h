// The passes that change entry points, and the conventions that their built-ins follow (docs/guide/interfaces.md). They
// take any IR before inputs and outputs are lowered.
#pragma once

#include "ir/stages.h"
#include "passes/interface/sites.h"

namespace sheen {

// Whichever is left out matches any. Exactly one entry point has to match.
struct EntryPointChoice {
  std::string name;
  std::optional<Stage> stage;
};

struct EntryPointRenaming {
  EntryPointChoice entry_point;
  std::string to;
};
bool rename_entry_point(PassContext& context, const EntryPointRenaming& renaming);
// Removes the others, and what only they use. Debug information stays.
bool keep_entry_point(PassContext& context, const EntryPointChoice& choice);

// These change the position that vertex, tessellation evaluation, geometry and mesh shaders write, and leave the other
// stages alone. A module with several such stages needs `stage`, since only the last of a pipeline may be changed.
struct YFlip {
  std::optional<Stage> stage;
};
bool flip_y(PassContext& context, YFlip options);

enum class DepthRange : uint8_t { ZeroToOne, MinusOneToOne, OneToZero };
struct DepthRemap {
  DepthRange from = DepthRange::MinusOneToOne;
  DepthRange to = DepthRange::ZeroToOne;
  std::optional<Stage> stage;
};
bool remap_depth(PassContext& context, DepthRemap options);

struct OpenGlPort {
  uint32_t set = 0;
  // The binding that number 0 of each kind gets. They depend on nothing in a shader, so that stages agree.
  uint32_t uniform_blocks = 0;
  uint32_t textures = 32;
  uint32_t images = 64;
  uint32_t storage_blocks = 96;
  uint32_t counters = 128;
  uint32_t uniforms = 160;  // for the block of a vertex shader's loose uniforms; each later stage has the next
  bool flip = true;         // the picture's top row comes first, as a window wants; else the bottom row, as in OpenGL
  bool position = true;     // this is the last stage before the rasteriser, or writes no position
  bool depth = true;        // from -1..1 to 0..1
};
bool opengl_to_vulkan(PassContext& context, const OpenGlPort& options);

}  // namespace sheen
