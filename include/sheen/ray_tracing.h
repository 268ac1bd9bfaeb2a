// Splits ray-tracing shaders at their calls, and fuses pipelines into compute shaders (docs/guide/ray-tracing.md).
// Errors are values, and no file is written unless the work succeeds.
#pragma once

#include <span>

#include "sheen/compile.h"

namespace sheen {

struct SplitRequest {
  std::string shader;       // its path
  std::string entry_point;  // empty for the only one
  std::string output;       // the path for the start and resume shaders, in Options::format; empty for none
};

struct FuseRequest {
  std::string description;  // the path of the pipeline's JSON
  std::string output;       // the path for the compute shader, in Options::format
  std::string manifest;     // empty for the output's path with ".manifest.json" as its extension
};

struct RayTracingResult {
  bool ok = false;
  std::vector<Diagnostic> diagnostics;  // warnings, then one error unless ok
  std::string report;                   // for people to read: what each call costs, or how the pipeline was fused
  std::string trace;                    // as in Result
};

RayTracingResult split_shader(const SplitRequest& request, const Options& options = {});
RayTracingResult fuse_pipeline(const FuseRequest& request, const Options& options = {});

// What `compile` takes.
struct PipelineFile {
  std::string_view path;  // as the description spells it
  std::string_view bytes;
};

struct FusedPipeline : RayTracingResult {
  std::string output;    // if ok: the compute shader, in Options::format
  std::string manifest;  // likewise, its JSON
};

// Fuses in memory. `description` is the pipeline's JSON, and `files` has every shader that it names.
FusedPipeline fuse_in_memory(std::string_view description, std::span<const PipelineFile> files,
                             const Options& options = {});

}  // namespace sheen
