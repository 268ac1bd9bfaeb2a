#include "passes/raytracing/fuse.h"

#include <algorithm>

#include "ir/annotations.h"
#include "ir/entry_points.h"
#include "ir/preamble.h"
#include "ir/strings.h"
#include "passes/edit/declarations.h"
#include "passes/opt/passes.h"
#include "passes/raytracing/fuse/machine.h"
#include "passes/raytracing/fuse/resources.h"
#include "passes/raytracing/fuse/schedule.h"
#include "passes/raytracing/fuse/traversal.h"
#include "passes/raytracing/fuse/uniformity.h"
#include "support/error.h"

namespace sheen::rt {
namespace {

using spv::Capability;
using spv::ExecutionMode;

void check_groups(const Pipeline& pipeline, std::span<const LinkedShader> shaders) {
  for (size_t index = 0; index < pipeline.groups.size(); ++index) {
    const Group& group = pipeline.groups[index];
    for (uint32_t stage = 0; stage < RayStageCount; ++stage) {
      if (!group[stage] || shaders[*group[stage]].stage == stage) continue;
      const LinkedShader& wrong = shaders[*group[stage]];
      fail("group {} has '{}' as its {} shader, but its stage is {}", index, wrong.name,
           stage_info(static_cast<RayStage>(stage)).name, stage_info(wrong.stage).name);
    }
    const bool is_general = group[RayGeneration] || group[Miss] || group[Callable];
    if (is_general && std::ranges::count(group, std::optional<uint32_t>()) != RayStageCount - 1)
      fail("group {} has several shaders, so it can hold only those for hits", index);
  }
  if (std::ranges::none_of(pipeline.groups, [](const Group& group) { return group[RayGeneration].has_value(); }))
    fail("no group has a ray generation shader");
}

void check_calls(Shader& shader, const LinkedShader& linked) {
  for (const Id call : calls_in(shader, linked.function)) {
    if (linked.stage == Intersection || linked.stage == AnyHit ||
        (linked.stage == Callable && shader.op(call) == Op::TraceRayKHR))
      fail("{} is not allowed in the {} stage", op_name(shader.op(call)), stage_info(linked.stage).name);
  }
}

// A module may hold several stages, even under one name.
Id choose_entry_point(PipelineShader& source, std::optional<RayStage> stage) {
  Shader& module = source.module;
  const auto is_unfit = [&](Id entry_point) {
    return !stage || model_of(module, entry_point) != stage_info(*stage).model ||
           (!source.entry_point.empty() && entry_point_name(module[entry_point]) != source.entry_point);
  };
  if (!std::ranges::all_of(module.entry_points, is_unfit)) std::erase_if(module.entry_points, is_unfit);
  return find_stage(module, source.entry_point);
}

std::vector<LinkedShader> link(Shader& fused, Pipeline& pipeline, const Optimiser& optimise) {
  std::vector<LinkedShader> shaders;
  Importer importer(fused);
  bool has_vulkan_model = false;
  for (uint32_t index = 0; const PipelineShader& source : pipeline.shaders) {
    if (stage_in_groups(pipeline.groups, index++))
      has_vulkan_model |= source.module.has_capability(Capability::VulkanMemoryModel);
  }
  for (PipelineShader& source : pipeline.shaders) {
    const std::optional<RayStage> wanted = stage_in_groups(pipeline.groups, static_cast<uint32_t>(shaders.size()));
    LinkedShader& linked = shaders.emplace_back(LinkedShader{source.name});
    blame(source.name, [&] {
      const Id entry_point = choose_entry_point(source, wanted);
      linked.stage = static_cast<RayStage>(static_cast<uint32_t>(model_of(source.module, entry_point)) -
                                           static_cast<uint32_t>(Model::RayGenerationKHR));
      if (!wanted) return;
      Shader alone = extract_entry_point(source.module, entry_point, {.specialisation = source.constants});
      require_fusable_resources(alone);
      flatten_stage(alone);
      optimise(alone);
      if (has_vulkan_model) adopt_vulkan_memory_model(alone);
      linked.function = importer.add(alone, alone.entry_points.front());
      check_calls(fused, linked);
    });
  }
  check_groups(pipeline, shaders);
  return shaders;
}

// What is declared but unused counts too, since the host's layout is likely to have it.
uint32_t choose_descriptor_set(const Pipeline& pipeline) {
  const FuseSettings& settings = pipeline.settings;
  uint32_t first_free = 0;
  for (const PipelineShader& source : pipeline.shaders) {
    for (const Id id : source.module.globals) {
      const std::optional<uint32_t> set = decoration_value(source.module, id, spv::Decoration::DescriptorSet);
      if (!set) continue;
      first_free = std::max(first_free, *set + 1);
      const uint32_t binding = decoration_value(source.module, id, spv::Decoration::Binding).value_or(0);
      if (set == settings.descriptor_set &&
          (binding == settings.first_binding + table::binding || binding == settings.first_binding + status::binding))
        fail("shader '{}' has set {}, binding {} already; choose another descriptor_set or first_binding", source.name,
             *set, binding);
    }
  }
  return settings.descriptor_set.value_or(first_free);
}

void trade_capabilities(Shader& shader) {
  if (shader.has_capability(Capability::RayTracingPositionFetchKHR))
    add_capability(shader, Capability::RayQueryPositionFetchKHR);
  remove_extensions(shader, {"SPV_KHR_ray_tracing", "SPV_KHR_ray_cull_mask"});
  remove_capabilities(shader,
                      {Capability::RayTracingKHR, Capability::RayCullMaskKHR, Capability::RayTracingPositionFetchKHR});
  for (const Capability needed : {Capability::Shader, Capability::RayQueryKHR}) add_capability(shader, needed);
  add_extension(shader, "SPV_KHR_ray_query");
  shader.version = std::max(shader.version, spirv_version(1, 4));
}

// What one shader asks for holds for all. That is harmless unless it makes floats less exact.
void merge_execution_modes(Shader& shader, Id main, size_t shader_count) {
  std::vector<Id> merged;
  for (const Id id : shader.execution_modes) {
    if (shader.op(id) == Op::ExecutionModeId)
      fail("a shader has default float controls, which would change the others");
    shader[id].operand(0) = main;
    const auto is_same = [&](Id other) { return std::ranges::equal(shader[other].literals(), shader[id].literals()); };
    if (std::ranges::any_of(merged, is_same)) continue;
    merged.push_back(id);
    const auto mode = execution_mode_of(shader[id]);
    if ((mode == ExecutionMode::DenormFlushToZero || mode == ExecutionMode::RoundingModeRTZ) &&
        static_cast<size_t>(std::ranges::count_if(shader.execution_modes, is_same)) < shader_count)
      fail("only some of the shaders round toward zero or flush denormals, which would change the others");
  }
  shader.execution_modes = std::move(merged);
}

void declare_entry_point(Shader& shader, Id main, std::array<uint32_t, 3> size, size_t shader_count) {
  merge_execution_modes(shader, main, shader_count);
  shader.execution_modes.push_back(shader.create(
      Op::ExecutionMode, {}, {main}, {static_cast<uint32_t>(ExecutionMode::LocalSize), size[0], size[1], size[2]}));
  const Id entry_point = make_entry_point(shader, Model::GLCompute, "main", main, {});
  shader.entry_points = {entry_point};
  PassContext context{shader};
  remove_dead_functions(context);

  SideTable<bool> is_used;
  for (const Id function : shader.functions) {
    for (const Id variable : variables_used(shader, function)) is_used[variable] = true;
  }
  for (const Id id : shader.globals) {
    if (is_global_variable(shader, id)) is_used.get(id) ? shader.append_operand(entry_point, id) : shader.remove(id);
  }
}

void connect(Machine& machine, std::span<const LinkedShader> shaders) {
  const auto for_each_used = [&](const std::function<void(const LinkedShader&)>& action) {
    for (const LinkedShader& linked : shaders) {
      if (linked.function) blame(linked.name, [&] { action(linked); });
    }
  };
  for_each_used([&](const LinkedShader& linked) { reserve_payloads(machine, linked.function); });
  for_each_used([&](const LinkedShader& linked) { lower_stage_interface(machine, linked.stage, linked.function); });
  for_each_used([&](const LinkedShader& linked) {
    lower_reports(machine, linked.function, [&](uint32_t index) { return shaders[index].function; });
    clean_up(machine.shader, linked.function);
  });
}

}  // namespace

std::optional<RayStage> stage_in_groups(std::span<const Group> groups, uint32_t shader) {
  for (const Group& group : groups) {
    if (const auto found = std::ranges::find(group, shader); found != group.end())
      return static_cast<RayStage>(found - group.begin());
  }
  return std::nullopt;
}

void blame(const std::string& name, const std::function<void()>& action) try {
  action();
} catch (const CompileError& error) {
  fail("shader '{}': {}", name, error.what());
}

FusedShader fuse(Pipeline& pipeline, const Optimiser& optimise) {
  const FuseSettings& settings = pipeline.settings;
  if (settings.recursion_depth > deepest_recursion) fail("the recursion depth is at most {}", deepest_recursion);
  FusedShader fused;
  Shader& shader = fused.shader;
  const std::vector<LinkedShader> shaders = link(shader, pipeline, optimise);
  fused.descriptor_set = choose_descriptor_set(pipeline);
  trade_capabilities(shader);
  merge_push_constants(shader);
  mark_aliases(shader);

  Machine machine(shader, pipeline.groups, fused.descriptor_set, settings.first_binding);
  connect(machine, shaders);
  const bool inlines = can_inline(shader, shaders, settings);
  for (const LinkedShader& linked : shaders) {
    if (linked.function && (!inlines || linked.stage != RayGeneration))
      mark_non_uniform(shader, linked.function, !inlines);
  }
  const Id main = make_procedure(shader, "main", [&](Code& code) {
    // The last workgroups may reach past the edge of the launch.
    const Id truths = vector_type(shader, bool_type(shader), 3);
    const Id is_inside = code.emit(Op::ULessThan, truths, {code.load(machine.launch_id), machine.launch_size(code)});
    code.when(code.emit(Op::All, bool_type(shader), {is_inside}), [&] {
      machine.find_record(code, table::RayGenerations, code.word(0));
      if (inlines) return schedule_inline(machine, code, shaders, settings);
      fused.stack_bytes = schedule_on_stack(machine, code, shaders, settings);
    });
  });
  declare_entry_point(shader, main, settings.workgroup_size, shaders.size());
  return fused;
}

}  // namespace sheen::rt
