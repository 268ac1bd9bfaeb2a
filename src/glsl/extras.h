// Settings of the front ends that the public headers do not offer. docs/guide/drop-ins.md has their flags.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace sheen {

// Added to the binding of each resource of one kind, whether the source gives it or auto_bindings does.
struct BindingBase {
  enum class Kind : uint8_t {
    Sampler,
    Texture,
    Image,
    UniformBuffer,
    StorageBuffer,
    UnorderedAccess,
    CombinedSampler,
    AccelerationStructure
  };
  Kind kind = Kind::Sampler;
  std::string stage;  // empty for every stage
  uint32_t base = 0;
  std::optional<uint32_t> set;  // for this set alone, where it comes before any base for all sets
};

struct GlslSwitches {
  bool debug_lines = false;  // OpLine and OpSource alone, which need no extension
  // With debug_lines: gives columns and the places of variables too, and keeps code that is undefined or does nothing.
  bool for_lint = false;
  bool omits_source = false;  // from GlslOptions::debug_info
  bool warnings_are_errors = false;
  bool combine_samplers = false;
  bool hlsl_offsets = false;
  bool hlsl_bindings = false;
  bool invert_y = false;
  bool nan_clamp = false;
  bool discard_terminates = false;       // in SPIR-V 1.6, where it otherwise demotes
  bool include_needs_extension = false;  // as in glslang; glslc enables it
  bool no_client = false;                // neither Vulkan's rules nor OpenGL's for SPIR-V, so no module can be made
};

struct HlslSwitches {
  bool types_16bit = false;
  bool functionality1 = false;  // SPV_GOOGLE_hlsl_functionality1
  bool dx9 = false;
  bool dx_position_w = false;
  bool flatten_uniform_arrays = false;
  bool stays_illegal = false;  // nothing will legalise the module, so glslang warns if it needs that
};

struct GlslangSwitches {
  bool relaxed_vulkan_rules = false;  // loose uniforms, atomic counters and gl_VertexID
  bool relaxed_errors = false;
  bool relaxed_binding_limits = false;
  bool keep_uncalled = false;
  bool no_storage_format = false;
  bool bindings_per_kind = false;
  bool no_link = false;  // a library, which exports its functions

  bool operator==(const GlslangSwitches& other) const = default;
};

// What only glslang can do. Anything but the defaults hands the shader over.
struct GlslangExtras {
  // Words as glslang takes them: a set for every resource, or triples of a register or name, a set and a binding.
  struct ResourceBindings {
    std::string stage;  // empty for every stage
    std::vector<std::string> words;

    bool operator==(const ResourceBindings& other) const = default;
  };
  struct Block {
    std::string name;  // empty for glslang's own name and place
    uint32_t set = 0;
    std::optional<uint32_t> binding;

    bool operator==(const Block& other) const = default;
  };
  enum class Backing : uint8_t { Uniform, Buffer, PushConstant };

  GlslangSwitches switches;
  std::vector<ResourceBindings> resource_bindings;
  // These three are for relaxed_vulkan_rules.
  Block uniform_block;
  Block counter_block;
  std::vector<std::pair<std::string, Backing>> block_backings;
  // These two are for OpenGL's uniforms, with auto_locations.
  std::vector<std::pair<std::string, uint32_t>> uniform_locations;
  uint32_t first_uniform_location = 0;

  bool operator==(const GlslangExtras& other) const = default;
};

// No error, and so it passes through all that turns errors into results.
struct GlslangIsNeeded {};

struct GlslExtras {
  GlslSwitches switches;
  HlslSwitches hlsl;
  GlslangExtras glslang;
  bool any_name = false;                   // the input's name does not tell its language
  std::string version;                     // such as "450" or "310es", in place of the source's #version
  uint32_t version_number = 0;             // in place of its number alone, and with no warning
  uint32_t default_version = 450;          // without #version; 100 is GLSL ES
  std::string spirv_version;               // such as "spv1.4", in place of the target environment's
  std::string preamble;                    // whole lines, read after #version and the options' macros
  std::string source_entry_point;          // the HLSL function, if the module is to give it another name
  std::vector<BindingBase> binding_bases;  // the last that applies wins
  bool stops_before_glslang = false;       // by throwing GlslangIsNeeded, for a caller that runs it in another process
};

}  // namespace sheen
