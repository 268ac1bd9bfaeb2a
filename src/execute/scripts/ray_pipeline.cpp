#include "execute/scripts/ray_pipeline.h"

#include "execute/device/module_words.h"
#include "passes/raytracing/steps.h"
#include "spirv/bytes.h"

namespace sheen::script {
namespace {

std::vector<rt::SpecValue> constants_of(const run::ComputeShader& code) {
  std::vector<rt::SpecValue> values;
  for (const run::SpecConstant& constant : code.constants) values.push_back({constant.id, constant.bits});
  return values;
}

std::vector<uint32_t> finish(Shader& shader, const Options& options, Context& context) {
  return words_of(compile_or_throw("pipeline.spv", module_of(shader), options, context));
}

run::Memory bytes_of(Words words) { return run::Memory(bytes_in(words)); }

// Does for a fused shader what its manifest asks of a host.
class FusedPipeline final : public run::ComputePipeline {
 public:
  FusedPipeline(std::unique_ptr<run::ComputePipeline> loaded, const rt::FusedShader& fused,
                const rt::FuseSettings& settings)
      : loaded_(std::move(loaded)), set_(fused.descriptor_set), stack_bytes_(fused.stack_bytes), settings_(settings) {}

  run::Outcome dispatch(const run::Dispatch& launch) override {
    run::PackedTables tables(*launch.tables, rt::table::header_size, rt::table::handle_size, 16,
                             [](uint32_t group) { return bytes_of({group + 1}); });
    const auto put = [&](uint32_t at, Words words) { tables.bytes.replace(at, words.size_bytes(), bytes_of(words)); };
    put(rt::table::launch_size, launch.groups);
    for (uint32_t index = 0; const auto [offset, stride, size] : tables.regions)
      put(rt::table::region_at(index++), {offset, stride, size});
    run::Memory status = bytes_of({0});

    run::Dispatch work = launch;
    work.tables = nullptr;
    for (size_t axis = 0; axis < 3; ++axis) {
      const uint64_t size = settings_.workgroup_size[axis];
      work.groups[axis] = static_cast<uint32_t>((launch.groups[axis] + size - 1) / size);
    }
    const auto bind = [&](uint32_t binding, run::Memory& memory) {
      binding += settings_.first_binding;
      std::erase_if(work.bindings,
                    [&](const run::Binding& unused) { return unused.set == set_ && unused.binding == binding; });
      work.bindings.push_back({.set = set_, .binding = binding, .elements = {{.memory = &memory}}});
    };
    bind(rt::table::binding, tables.bytes);
    bind(rt::status::binding, status);
    run::Outcome outcome = loaded_->dispatch(work);
    const uint32_t bits = words_of(status).front();
    if (bits & rt::status::stack_overflow) fail("the fused shader's stack of {} bytes overflowed", stack_bytes_);
    if (bits & rt::status::too_deep)
      fail("rays nest deeper than the pipeline's recursion depth of {}", settings_.recursion_depth);
    return outcome;
  }

 private:
  std::unique_ptr<run::ComputePipeline> loaded_;
  uint32_t set_;
  uint32_t stack_bytes_;
  rt::FuseSettings settings_;
};

void split_shaders(run::RayPipeline& pipeline, const Options& options, Context& context) {
  Options afterwards = options;
  if (afterwards.passes.empty()) afterwards.level = Level::Off;
  for (run::RayShader& shader : pipeline.shaders) {
    rt::blame(shader.name, [&] {
      Shader module = run::read_module(shader.code.words);
      SplitShader split = split_stage(module, shader.code.entry_point,
                                      {.specialisation = constants_of(shader.code), .keep_lines = true}, options);
      shader.code.words = finish(split.shader, afterwards, context);
      shader.frame = rt::frame_name;
      for (const rt::CallCost& call : split.calls) shader.frame_words.push_back(call.frame_words);
    });
  }
}

}  // namespace

std::unique_ptr<run::ComputePipeline> load_ray_pipeline(run::Device& device, run::RayPipeline source, RayTracing way,
                                                        const Options& options, Context& context,
                                                        const rt::FuseSettings& settings) {
  if (way == RayTracing::Native && std::ranges::count(options.passes, "lower-shader-calls") > 0)
    fail("nothing would resume the shaders that lower-shader-calls splits; use --ray-tracing=split");
  if (way == RayTracing::Split) split_shaders(source, options, context);
  if (way != RayTracing::Fuse) return device.load_rays(source);
  if (!device.supports("rayQuery")) fail<run::Unsupported>("the device lacks rayQuery");
  rt::Pipeline pipeline{.groups = source.groups, .settings = settings};
  pipeline.settings.recursion_depth = source.recursion_depth;
  for (const run::RayShader& shader : source.shaders)
    pipeline.shaders.push_back(
        {shader.name, run::read_module(shader.code.words), shader.code.entry_point, constants_of(shader.code)});
  rt::FusedShader fused = fuse_stages(pipeline, options);
  const run::ComputeShader shader{.words = finish(fused.shader, options, context),
                                  .robust_buffer_access = source.shaders.front().code.robust_buffer_access};
  return std::make_unique<FusedPipeline>(device.load(shader), fused, pipeline.settings);
}

}  // namespace sheen::script
