#include "execute/scripts/run_script.h"

#include "execute/device/rules.h"
#include "execute/scripts/moved_resources.h"
#include "execute/scripts/ray_pipeline.h"
#include "execute/scripts/script.h"
#include "platform/files.h"
#include "support/failure.h"
#include "support/source_text.h"

namespace sheen::script {
namespace {

constexpr size_t max_failures_shown = 10;
// What a fused pipeline does without.
constexpr std::string_view pipeline_features[] = {"VK_KHR_ray_tracing_pipeline", "rayTracingPipeline",
                                                  "VK_KHR_pipeline_library"};

class ScriptRun {
 public:
  ScriptRun(const std::string& path, run::Device& device, Compiler compile, const Options& options,
            RayTracing ray_tracing)
      : device_(device), options_(options), ray_tracing_(ray_tracing), result_{.path = path}, context_{compile} {}

  TestResult finish() {
    try {
      text_ = clean_text(read_file(result_.path));
      const bool is_amber = trimmed(text_).starts_with("#!amber");
      const Script script = (is_amber ? parse_amber_script : parse_vk_script)(result_.path, text_, max_script_bytes);
      context_.warnings = script.warnings;
      prepare(script);
      carry_out(script);
      result_.verdict = result_.diagnostics.empty() ? Verdict::Passed : Verdict::Failed;
    } catch (const run::Unsupported& error) {
      result_.verdict = result_.diagnostics.empty() ? Verdict::Skipped : Verdict::Failed;
      result_.skip_reason = error.what();
    } catch (...) {
      add_error(describe_current_exception(result_.path));
    }
    result_.diagnostics.insert(result_.diagnostics.begin(), context_.warnings.begin(), context_.warnings.end());
    result_.log = std::move(context_.log);
    return std::move(result_);
  }

  bool dispatch_failed() const { return dispatching_; }

 private:
  void add_error(Diagnostic error) {
    if (error.line == 0 && error.file == result_.path) error.line = line_;
    if (error.excerpt.empty() && error.file == result_.path) error.excerpt = line_of(text_, error.line);
    result_.diagnostics.push_back(std::move(error));
  }

  void prepare(const Script& script) {
    const auto needs = [&](std::string_view name) { return std::ranges::count(script.requirements, name) > 0; };
    for (const std::string& name : script.requirements) {
      if (ray_tracing_ == RayTracing::Fuse && std::ranges::count(pipeline_features, name) > 0) continue;
      if (!device_.supports(name)) fail<run::Unsupported>("the device lacks {}", name);
    }
    needs_spirv_1_4_ = needs("VK_KHR_spirv_1_4");
    robust_ = needs("robustBufferAccess");
    for (const Pipeline& pipeline : script.pipelines) {
      if (pipeline.rays) {
        ray_pipelines_[&pipeline] = build_rays(*pipeline.rays, moves_[&pipeline]);
      } else {
        shaders_[&pipeline] = build(*pipeline.shader, pipeline.settings, moves_[&pipeline]);
        shaders_[&pipeline].subgroup_size = subgroup_size(pipeline);
      }
    }
  }

  // Passes may lower a shader beyond what can be split or fused, so they run on the result of that.
  Options options_for(const ShaderSource& source) const {
    Options options = options_;
    if (source.ray_stage && ray_tracing_ != RayTracing::Native && !options.passes.empty()) {
      options.passes.clear();
      options.level = Level::Off;
    }
    return options;
  }

  run::ComputeShader build(const ShaderSource& source, run::ComputeShader shader, MovedResources& moves) {
    line_ = source.line;
    std::string& module = modules_[&source];
    if (module.empty()) {
      module = build_shader(source, options_for(source), needs_spirv_1_4_ || source.ray_stage ? 4 : 0, context_);
      reports_[&source] = context_.moves;
    }
    moves.add(reports_[&source], shader.entry_point);
    shader.words = words_of(module);
    shader.robust_buffer_access = robust_;
    if (source.ray_stage) shader.execution_model = run::execution_model(*source.ray_stage);
    return shader;
  }

  run::RayPipeline build_rays(const RayLayout& layout, MovedResources& moves) {
    run::RayPipeline pipeline{.recursion_depth = layout.recursion_depth};
    std::map<const ShaderSource*, uint32_t> indices;
    for (const RayLayout::Group& sources : layout.groups) {
      run::RayGroup& group = pipeline.groups.emplace_back();
      for (const ShaderSource* source : sources) {
        if (source == nullptr) continue;
        const auto [found, is_new] = indices.emplace(source, pipeline.shaders.size());
        if (is_new) pipeline.shaders.push_back({source->name, build(*source, {}, moves)});
        group[*source->ray_stage] = found->second;
      }
    }
    return pipeline;
  }

  std::unique_ptr<run::ComputePipeline> load(const Pipeline& pipeline, const run::Dispatch& work) {
    if (!pipeline.rays) {
      check_rules(run::Reflection(shaders_.at(&pipeline), true), work, device_);
      return device_.load(shaders_.at(&pipeline));
    }
    const run::RayPipeline& rays = ray_pipelines_.at(&pipeline);
    for (const run::RayShader& shader : rays.shaders) check_rules(run::Reflection(shader.code, true), work, device_);
    return load_ray_pipeline(device_, rays, ray_tracing_, for_device(options_), context_);
  }

  uint32_t subgroup_size(const Pipeline& pipeline) const {
    const auto [least, most] = device_.subgroup_sizes();
    if (pipeline.subgroup_choice == SubgroupChoice::Least) return least;
    if (pipeline.subgroup_choice == SubgroupChoice::Most) return most;
    const uint32_t size = pipeline.settings.subgroup_size;
    if (size != 0 && (size < least || size > most)) fail<run::Unsupported>("the device lacks subgroups of {}", size);
    return size;
  }

  void carry_out(const Script& script) {
    for (const CommandGroup& group : script.groups) {
      const size_t earlier_failures = result_.diagnostics.size();
      for (uint32_t round = 0; round < group.repeats && result_.diagnostics.size() == earlier_failures; ++round) {
        for (const Command& command : group.commands) {
          line_ = command.line;
          std::visit([&](const auto& action) { perform(action); }, command.action);
          if (result_.diagnostics.size() == max_failures_shown) return;
        }
      }
    }
  }

  void perform(const RunPipeline& command) {
    const Pipeline& pipeline = *command.pipeline;
    std::unique_ptr<run::ComputePipeline>& loaded = loaded_[&pipeline];
    run::Dispatch work{.groups = command.groups,
                       .bindings = pipeline.bindings,
                       .push_constants = pipeline.push_constants ? pipeline.push_constants->bytes : "",
                       .tables = &command.tables};
    moves_[&pipeline].follow(work);
    if (!loaded) loaded = load(pipeline, work);
    dispatching_ = true;
    context_.dispatch(*loaded, work);
    dispatching_ = false;
  }

  static void perform(const CopyBuffer& command) {
    if (command.to->bytes.size() != command.from->bytes.size()) fail("the buffers have different sizes");
    command.to->bytes = command.from->bytes;
  }

  static void perform(const WriteValues& command) {
    for (size_t index = 0; index < command.values.size(); ++index) {
      Field field = command.type.field(index);
      field.offset += command.offset;
      store_field(command.buffer->bytes, field, command.values[index].bits);
    }
  }

  void perform(const auto& expectation) {
    if (auto failure = find_failure(expectation)) add_error({.file = result_.path, .message = std::move(*failure)});
  }

  run::Device& device_;
  const Options& options_;
  RayTracing ray_tracing_;
  TestResult result_;
  Context context_;
  std::string text_;
  uint32_t line_ = 0;  // of what is being done
  bool dispatching_ = false;
  bool needs_spirv_1_4_ = false;
  bool robust_ = false;
  std::map<const ShaderSource*, std::string> modules_;
  std::map<const ShaderSource*, std::string> reports_;  // of what the passes moved
  std::map<const Pipeline*, MovedResources> moves_;
  std::map<const Pipeline*, run::ComputeShader> shaders_;
  std::map<const Pipeline*, run::RayPipeline> ray_pipelines_;
  std::map<const Pipeline*, std::unique_ptr<run::ComputePipeline>> loaded_;
};

}  // namespace

bool is_named_like_script(std::string_view path) {
  const std::string extension = extension_of(path);
  return extension == "amber" || extension == "vkscript" || extension == "shader_test";
}

TestResult run_script(const std::string& path, run::Device& device, Compiler compile, const Options& options,
                      RayTracing ray_tracing) {
  ScriptRun first(path, device, compile, options, ray_tracing);
  TestResult result = first.finish();
  if (result.verdict != Verdict::Failed || !first.dispatch_failed() || options.glsl.debug_info) return result;
  // Debug information would change what is tested, so only a fault pays for it, to learn its source line.
  Options with_lines = options;
  with_lines.glsl.debug_info = true;
  ScriptRun second(path, device, compile, with_lines, ray_tracing);
  const TestResult located = second.finish();
  return located.verdict == Verdict::Failed && second.dispatch_failed() ? located : result;
}

}  // namespace sheen::script
