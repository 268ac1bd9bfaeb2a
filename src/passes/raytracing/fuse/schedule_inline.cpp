// Calls become plain function calls. Vulkan has no recursion, so a shader that traces has a copy for each depth.

#include "passes/edit/clone.h"
#include "passes/raytracing/fuse/schedule.h"
#include "passes/raytracing/fuse/traversal.h"

namespace sheen::rt {
namespace {

// Roughly what a driver makes of a ray query and the loop around it.
constexpr double traversal_size = 500;

bool may_run_closest_hit(const Shader& shader, const Inst& trace) {
  return (scalar_bits(shader, trace.operand(1)).value_or(0) &
          static_cast<uint32_t>(spv::RayFlagsMask::SkipClosestHitShaderKHR)) == 0;
}

class Inliner {
 public:
  Inliner(Machine& machine, std::span<const LinkedShader> shaders, uint32_t recursion_depth)
      : machine_(machine), shader_(machine.shader), shaders_(shaders), recursion_depth_(recursion_depth) {}

  // `depth` counts the rays that are under way, so this recurses at most deepest_recursion times.
  FunctionOf functions_at(uint32_t depth) {
    return [this, depth](uint32_t index) {
      Id& known = copies_[{index, depth}];
      if (!known) known = copy_at(shaders_[index], depth);
      return known;
    };
  }

 private:
  Id copy_at(const LinkedShader& original, uint32_t depth) {
    if (calls_in(shader_, original.function).empty()) return original.function;
    const Id body = body_of(shader_, original.function);
    const Id block = shader_.create(Op::Block);
    Cloner(shader_).clone_range(shader_[body].next, body, block);
    const Id function = add_function(shader_, void_type(shader_), {}, block);
    for (const Id call : calls_in(shader_, function)) {
      Code code(shader_, call);
      PassedScene scene;
      blame(original.name, [&] { scene = pass_arguments(machine_, code, shader_[call]); });
      if (shader_.op(call) == Op::ExecuteCallableKHR) {
        emit_callable(machine_, code, functions_at(0));
      } else if (depth == recursion_depth_) {
        machine_.raise(code, status::too_deep);
      } else {
        emit_trace(machine_, code, scene, may_run_closest_hit(shader_, shader_[call]), functions_at(depth + 1));
      }
      shader_.remove(call);
    }
    return function;
  }

  Machine& machine_;
  Shader& shader_;
  std::span<const LinkedShader> shaders_;
  uint32_t recursion_depth_;
  std::map<std::pair<uint32_t, uint32_t>, Id> copies_;
};

}  // namespace

bool can_inline(Shader& shader, std::span<const LinkedShader> shaders, const FuseSettings& settings) {
  // Of all the shaders of each stage together.
  struct Totals {
    double size = 0;
    double traces = 0;
    double shading_traces = 0;
    double callables = 0;
  };
  std::array<Totals, RayStageCount> own;
  double original_size = 0;
  for (const LinkedShader& one : shaders) {
    if (!one.function) continue;
    Totals& totals = own[one.stage];
    const auto size = static_cast<double>(code_size(shader, body_of(shader, one.function)));
    totals.size += size;
    original_size += size;
    for (const Id call : calls_in(shader, one.function)) {
      if (one.stage == Callable || settings.inline_budget == 0) return false;
      const bool is_trace = shader.op(call) == Op::TraceRayKHR;
      (is_trace ? totals.traces : totals.callables) += 1;
      if (is_trace && may_run_closest_hit(shader, shader[call])) totals.shading_traces += 1;
    }
  }
  std::array<double, RayStageCount> inlined{};
  for (uint32_t depth = settings.recursion_depth + 1; depth-- > 0;) {
    const std::array<double, RayStageCount> deeper = inlined;
    const double traversal = traversal_size + own[Intersection].size + own[AnyHit].size + deeper[Miss];
    for (const RayStage stage : {RayGeneration, ClosestHit, Miss}) {
      inlined[stage] = own[stage].size + own[stage].callables * own[Callable].size;
      if (depth < settings.recursion_depth)
        inlined[stage] += own[stage].traces * traversal + own[stage].shading_traces * deeper[ClosestHit];
    }
  }
  return inlined[RayGeneration] - original_size <= settings.inline_budget;
}

void schedule_inline(Machine& machine, Code& code, std::span<const LinkedShader> shaders,
                     const FuseSettings& settings) {
  Inliner inliner(machine, shaders, settings.recursion_depth);
  machine.run_stage(code, RayGeneration, inliner.functions_at(0));
}

}  // namespace sheen::rt
