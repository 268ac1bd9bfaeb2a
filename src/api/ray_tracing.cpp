#include "sheen/ray_tracing.h"

#include <iterator>

#include "api/pipeline_files.h"
#include "api/session/jobs.h"
#include "api/session/session.h"
#include "external/glslang/stage.h"
#include "ir/text/text.h"
#include "passes/raytracing/steps.h"
#include "platform/files.h"
#include "support/failure.h"
#include "support/located_error.h"
#include "support/source_text.h"

namespace sheen {
namespace {

class RayJob {
 public:
  explicit RayJob(const Options& options) : options_(options) {}

  template <class Work>
  RayTracingResult run(const std::string& path, Work work) && {
    if (const std::optional<Diagnostic> error = check_options(options_)) return {.diagnostics = {*error}};
    if (options_.verify) return {.diagnostics = {{.message = "--verify cannot run ray tracing; use `sheen test`"}}};
    attempt(result_, path, [&] {
      result_.report = printable_lines(work(*this));
      result_.ok = true;
    });
    return std::move(result_);
  }

  std::string compile_or_throw(const std::string& path, std::string_view input, const Options& options) {
    return output_or_throw(compile(path, input, options), result_.diagnostics, result_.trace);
  }

  // `stage` is for GLSL that does not say which it has.
  Shader load(std::string_view path, std::string_view bytes, GlslOptions glsl, std::string_view stage = "",
              const GlslExtras& extras = {}) {
    return blaming(path, [&] {
      if (detect_language(path, bytes) == Language::Glsl && glsl.stage.empty() && !stage_from_path(path) &&
          !stage_from_pragma(clean_text(bytes)))
        glsl.stage = stage;
      const Options reading{.target_env = options_.target_env,
                            .validate = options_.validate,
                            .layout = options_.layout,
                            .glsl = glsl,
                            .warnings = options_.warnings};
      Shader shader;
      Result read = result_of(path, reading, [&](Result& result) {
        shader = Session(path, reading, result, {.glsl = extras}).read(bytes);
      });
      std::ranges::copy(sources_of(path, bytes, read), std::back_inserter(sources_));
      output_or_throw(std::move(read), result_.diagnostics, result_.trace);
      return shader;
    });
  }

  void write(const std::vector<FileContents>& files) const { write_files_sparing(sources_, files); }

 private:
  const Options& options_;
  RayTracingResult result_;
  std::vector<std::string> sources_;  // the GLSL that was read
};

std::string describe_calls(const std::string& path, const std::vector<rt::CallCost>& calls) {
  if (calls.empty()) return formatted("{}: it makes no calls\n", path);
  std::string text;
  for (size_t number = 1; const rt::CallCost& call : calls) {
    text += call.line == 0 ? path : formatted("{}:{}", call.file.empty() ? path : call.file, call.line);
    text += formatted(": call {}, {}: {} bytes ({} if all that is live were stored)\n", number++,
                      call.is_trace ? "a ray" : "a callable", call.bytes, call.plain_bytes);
    std::string recomputed;
    for (const auto& [what, bytes] : call.entries) {
      if (bytes != 0) text += formatted("{:8}  {}\n", bytes, what);
      if (bytes == 0) recomputed += formatted("{} {}", recomputed.empty() ? "" : ",", what);
    }
    if (!recomputed.empty()) text += formatted("{:8}  computed again:{}\n", 0, recomputed);
  }
  return text;
}

using ShaderReader = std::function<std::string(const std::string& path)>;

Shader load_for_pipeline(RayJob& job, const PipelineDescription& description, uint32_t index, GlslOptions glsl,
                         const ShaderReader& read) {
  const PipelineDescription::Source& source = description.shaders[index];
  const std::optional<RayStage> stage = rt::stage_in_groups(description.groups, index);
  glsl.defines.insert(glsl.defines.end(), source.defines.begin(), source.defines.end());
  try {
    return job.load(source.path, read(source.path), glsl, stage ? stage_info(*stage).extension : "");
  } catch (LocatedError& error) {
    error.diagnostic.message = formatted("shader '{}': {}", source.name, error.diagnostic.message);
    throw;
  }
}

// `name` stands for the compute shader in messages.
FusedPipeline fuse_described(RayJob& job, const PipelineDescription& description, const ShaderReader& read,
                             const std::string& name, const Options& options) {
  rt::Pipeline pipeline{.groups = description.groups, .settings = description.settings};
  for (uint32_t index = 0; const PipelineDescription::Source& source : description.shaders) {
    pipeline.shaders.push_back({source.name, load_for_pipeline(job, description, index++, options.glsl, read),
                                source.entry_point, source.constants});
  }
  rt::FusedShader fused = fuse_stages(pipeline, options);
  FusedPipeline result;
  result.output = job.compile_or_throw(name, module_of(fused.shader), options);
  result.manifest = manifest_of(description, fused);
  result.report = fused.stack_bytes == 0 ? std::string("every call is inlined, so there is no stack\n")
                                         : formatted("each invocation has a stack of {} bytes\n", fused.stack_bytes);
  return result;
}

std::string_view without_leading_dots(std::string_view path) {
  while (path.starts_with("./")) path.remove_prefix(2);
  return path;
}

std::string manifest_path(const FuseRequest& request) {
  if (!request.manifest.empty()) return request.manifest;
  if (request.output == standard_stream || names_device(request.output))
    fail("the manifest cannot go beside {}; give --manifest FILE", request.output);
  return formatted("{}.manifest.json", without_extension(request.output));
}

bool is_same_file(const std::string& first, const std::string& second) {
  return comparable_path(resolved_path(first)) == comparable_path(resolved_path(second));
}

// Neither output can stand in for any input.
void refuse_input_as_output(const std::string& output, const FuseRequest& request,
                            const PipelineDescription& description) {
  if (output == standard_stream) return;
  refuse_source_as_output(output);
  if (is_same_file(output, request.description)) fail("will not write to {}, which is the description", output);
  for (const PipelineDescription::Source& source : description.shaders) {
    if (is_same_file(output, source.path)) fail("will not write to {}, which is the shader '{}'", output, source.name);
  }
}

}  // namespace

RayTracingResult split_shader(const SplitRequest& request, const Options& options) {
  return RayJob(options).run(request.shader, [&](RayJob& job) {
    refuse_source_as_output(request.output);
    const GlslExtras with_lines{.switches = {.debug_lines = true}};  // for the report
    Shader module = job.load(request.shader, read_file(request.shader), options.glsl, "", with_lines);
    SplitShader split = split_stage(module, request.entry_point, {.keep_lines = true}, options);
    Options rest = options;
    if (rest.passes.empty()) rest.level = Level::Off;
    if (!request.output.empty() || options.validate) {
      // As text, so that the control flow stays as the pass left it.
      const std::string output = job.compile_or_throw("split.sir", print_sir(split.shader), rest);
      if (!request.output.empty()) job.write({{request.output, output}});
    }
    return describe_calls(request.shader, split.calls);
  });
}

RayTracingResult fuse_pipeline(const FuseRequest& request, const Options& options) {
  return RayJob(options).run(request.description, [&](RayJob& job) {
    const std::string manifest = manifest_path(request);
    if (!names_device(manifest) && is_same_file(request.output, manifest))
      fail("the shader and its manifest cannot both go to {}", manifest);
    const PipelineDescription description = read_pipeline_description(request.description);
    for (const std::string& output : {request.output, manifest}) refuse_input_as_output(output, request, description);
    const FusedPipeline fused = fuse_described(job, description, read_file, request.output, options);
    job.write({{request.output, fused.output}, {manifest, fused.manifest}});
    return fused.report;
  });
}

FusedPipeline fuse_in_memory(std::string_view description, std::span<const PipelineFile> files,
                             const Options& options) {
  const auto find = [&](const std::string& path) {
    const auto spelling = [](const PipelineFile& file) { return without_leading_dots(file.path); };
    const auto count = std::ranges::count(files, path, spelling);
    if (count != 1) fail("the description names {}, which is given {}", path, count == 0 ? "nowhere" : "twice");
    return std::string(std::ranges::find(files, path, spelling)->bytes);
  };
  FusedPipeline fused;
  static_cast<RayTracingResult&>(fused) = RayJob(options).run("<pipeline>", [&](RayJob& job) {
    PipelineDescription parsed = parse_pipeline_description(description, "");
    for (PipelineDescription::Source& source : parsed.shaders)
      source.path = std::string(without_leading_dots(source.path));
    fused = fuse_described(job, parsed, find, "<fused shader>", options);
    return fused.report;
  });
  return fused;
}

}  // namespace sheen
