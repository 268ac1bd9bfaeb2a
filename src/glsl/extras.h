// Settings of the GLSL front ends that the public headers do not offer. docs/guide/drop-ins.md has their flags.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace sheen {

// Added to the binding of each resource of one kind, whether the source gives it or auto_bindings does.
struct BindingBase {
  enum class Kind : uint8_t { Sampler, Texture, Image, UniformBuffer, StorageBuffer, UnorderedAccess };
  Kind kind = Kind::Sampler;
  std::string stage;  // empty for every stage
  uint32_t base = 0;
};

struct GlslSwitches {
  bool debug_lines = false;  // OpLine and OpSource alone, which need no extension
  bool warnings_are_errors = false;
  bool combine_samplers = false;
  bool hlsl_offsets = false;
  bool hlsl_bindings = false;
  bool invert_y = false;
  bool nan_clamp = false;
};

// No error, and so it passes through all that turns errors into results.
struct GlslangIsNeeded {};

struct GlslExtras {
  GlslSwitches switches;
  bool any_name = false;                   // the input's name does not tell its language
  std::string version;                     // such as "450" or "310es", in place of the source's #version
  std::string spirv_version;               // such as "spv1.4", in place of the target environment's
  std::vector<BindingBase> binding_bases;  // the last that applies wins
  bool stops_before_glslang = false;       // by throwing GlslangIsNeeded, for a caller that runs it in another process
};

}  // namespace sheen
