// The two JSON files of `sheen rt fuse` (docs/reference/formats.md).
#pragma once

#include "passes/raytracing/fuse.h"

namespace sheen {

struct PipelineDescription {
  struct Source {
    std::string name;
    std::string path;  // as it can be opened
    std::string entry_point;
    std::vector<std::string> defines;
    std::vector<rt::SpecValue> constants;
  };

  std::vector<Source> shaders;
  std::vector<rt::Group> groups;
  rt::FuseSettings settings;
};

// Throws a CompileError that gives the place and the cause.
PipelineDescription read_pipeline_description(const std::string& path);
// The same for the bytes of a file in `folder`.
PipelineDescription parse_pipeline_description(std::string_view bytes, std::string_view folder);

std::string manifest_of(const PipelineDescription& description, const rt::FusedShader& fused);

}  // namespace sheen
