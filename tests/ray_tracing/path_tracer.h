// The example path tracer on one of Sheen's devices, for tests and benchmarks.
#pragma once

#include "../../examples/path_tracer/scene.h"
#include "api/pipeline_files.h"
#include "execute/scripts/ray_pipeline.h"
#include "platform/files.h"

namespace sheen::test {

class PathTracer {
 public:
  PathTracer(const std::string& folder, uint32_t width, uint32_t height, uint32_t samples)
      : picture(size_t{4} * width * height, 0) {
    const PipelineDescription description = read_pipeline_description(folder + "/pipeline.json");
    pipeline.groups = description.groups;
    pipeline.recursion_depth = description.settings.recursion_depth;
    for (const PipelineDescription::Source& source : description.shaders) {
      script::Context context{compile};
      const std::string module = script::compile_for_device(source.path, read_file(source.path),
                                                            {.glsl = {.defines = source.defines}}, context);
      run::ComputeShader& code = pipeline.shaders.emplace_back(source.name).code;
      code.words = script::words_of(module);
      for (const rt::SpecValue& constant : source.constants) code.constants.push_back({constant.id, constant.bits});
    }
    for (const run::RayGroup& group : pipeline.groups) {
      for (uint8_t stage = 0; stage < RayStageCount; ++stage) {
        if (group[stage]) pipeline.shaders[*group[stage]].code.execution_model = run::execution_model(RayStage{stage});
      }
    }
    describe_scene();
    work = {.groups = {width, height, 1}, .push_constants = bytes_of(samples), .tables = &tables_};
    work.bindings = {{0, 0, DescriptorKind::AccelerationStructure, {{.scene = &scene_}}},
                     {0, 1, DescriptorKind::StorageBuffer, {{.memory = &picture}}}};
  }
  PathTracer(const PathTracer&) = delete;

  std::unique_ptr<run::ComputePipeline> load(run::Device& device, RayTracing way,
                                             const rt::FuseSettings& settings = {}) const {
    script::Context context{compile};
    return script::load_ray_pipeline(device, pipeline, way, {}, context, settings);
  }

  run::RayPipeline pipeline;
  run::Dispatch work;
  run::Memory picture;  // four bytes a pixel

 private:
  static run::Memory bytes_of(const auto& value) { return {reinterpret_cast<const char*>(&value), sizeof value}; }

  void describe_scene() {
    for (const auto& [record, transform] : path_tracer::objects) {
      scene_.instances.push_back({.model = record.group == path_tracer::Sphere ? &box_ : &square_,
                                  .transform = transform,
                                  .record_offset = static_cast<uint32_t>(scene_.instances.size()),
                                  .flags = record.group == path_tracer::Lattice ? 0 : run::Instance::force_opaque});
    }
    for (size_t region = 0; const auto& records : path_tracer::tables()) {
      for (const auto& [group, data] : records) tables_.regions[region].push_back({group, bytes_of(data)});
      ++region;
    }
  }

  run::Model square_{{.numbers = path_tracer::square}};
  run::Model box_{{.is_boxes = true, .numbers = path_tracer::unit_box}};
  run::Scene scene_;
  run::ShaderTables tables_;
};

// A path that rounding sends another way changes its pixel outright, so pictures are compared by how many differ.
inline double share_of_differing_pixels(std::string_view first, std::string_view second) {
  size_t differing = 0;
  for (size_t at = 0; at < first.size(); at += 4) {
    const auto differs = [&](size_t channel) {
      return std::abs(static_cast<uint8_t>(first[at + channel]) - static_cast<uint8_t>(second.at(at + channel))) > 1;
    };
    if (differs(0) || differs(1) || differs(2)) ++differing;
  }
  return 4.0 * static_cast<double>(differing) / static_cast<double>(first.size());
}

}  // namespace sheen::test
