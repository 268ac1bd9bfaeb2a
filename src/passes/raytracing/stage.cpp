#include "passes/raytracing/stage.h"

#include <algorithm>

#include "analysis/memory.h"
#include "ir/annotations.h"
#include "ir/builder.h"
#include "ir/entry_points.h"
#include "ir/preamble.h"
#include "ir/stages.h"
#include "ir/walk.h"
#include "passes/edit/repairs.h"
#include "passes/opt/functions/functions.h"
#include "passes/opt/passes.h"
#include "support/error.h"

namespace sheen::rt {
namespace {

// They add calls, built-ins or kinds of geometry that ray queries lack.
constexpr std::string_view refused_extensions[] = {
    "SPV_NV_ray_tracing",
    "SPV_NV_ray_tracing_motion_blur",
    "SPV_NV_shader_invocation_reorder",
    "SPV_NV_linear_swept_spheres",
    "SPV_NV_displacement_micromap",
    "SPV_NV_cluster_acceleration_structure",
    "SPV_EXT_shader_invocation_reorder",
};

void require_known_extensions(const Shader& shader) {
  for (const std::string_view name : refused_extensions) {
    if (has_extension(shader, name)) fail("it needs {}, which Sheen cannot split or fuse", name);
  }
  if (shader.has_capability(spv::Capability::RayTracingProvisionalKHR))
    fail("it uses the provisional form of SPV_KHR_ray_tracing; compile it again");
}

// A table that nothing writes may as well stay where it is.
std::vector<Id> find_own_variables(Shader& shader, Id function) {
  SideTable<bool> is_written;
  for_each_in_function(shader, function, [&](Id id) {
    const Inst& inst = shader[id];
    if (inst.has(Trait::Weak) || inst.op == Op::Load || is_access_chain(inst.op)) return;
    for (const Id operand : inst.operands()) is_written[root_of(shader, operand)] = true;
  });
  std::vector<Id> variables = variables_used(shader, function);
  std::erase_if(variables, [&](Id variable) {
    const Mode mode = mode_of(shader, variable);
    return !is_outgoing(mode) && (mode != Mode::Private || !is_written.get(variable));
  });
  return variables;
}

}  // namespace

Id find_stage(const Shader& shader, std::string_view name) {
  std::vector<Id> found;
  std::string names;
  for (const Id entry_point : shader.entry_points) {
    if (!is_ray_stage(model_of(shader, entry_point))) continue;
    const std::string_view own_name = entry_point_name(shader[entry_point]);
    if (name.empty() || name == own_name) found.push_back(entry_point);
    names += formatted(" '{}'", own_name);
  }
  if (names.empty()) fail("it is not a ray-tracing shader");
  if (found.empty()) fail("it has no ray-tracing entry point '{}'; it has{}", name, names);
  if (found.size() > 1) fail("it has several ray-tracing entry points; name one of{}", names);
  require_known_extensions(shader);
  return found.front();
}

std::vector<Id> calls_in(Shader& shader, Id function) {
  return find_in_function(shader, function, [&](Id id) {
    const Inst& inst = shader[id];
    if (is_shader_call(inst.op) && (shader.op(payload_of(inst)) != Op::Variable || !shader.is_global(payload_of(inst))))
      fail("the payload of a call is not a global variable");
    return is_shader_call(inst.op);
  });
}

bool describes_ray(spv::BuiltIn built_in) {
  using enum spv::BuiltIn;
  return (built_in >= WorldRayOriginKHR && built_in <= HitKindKHR) || built_in == PrimitiveId ||
         built_in == InstanceId || built_in == HitTriangleVertexPositionsKHR || built_in == IncomingRayFlagsKHR ||
         built_in == RayGeometryIndexKHR || built_in == CullMaskKHR;
}

std::vector<Id> variables_used(Shader& shader, Id function) {
  std::vector<Id> variables;
  for_each_in_function(shader, function, [&](Id id) {
    if (shader[id].has(Trait::Weak)) return;
    for (const Id operand : shader[id].operands()) {
      if (is_global_variable(shader, operand)) variables.push_back(operand);
    }
  });
  std::ranges::sort(variables);
  variables.erase(std::ranges::unique(variables).begin(), variables.end());
  return variables;
}

SideTable<Id> make_local(Shader& shader, Id function, Ids variables) {
  SideTable<Id> locals;
  SideTable<bool> is_new;
  Builder builder(shader, start_of(shader, function));
  for (const Id variable : variables) {
    const Inst& global = shader[variable];
    const Id type = pointee_type(shader, global.type);
    if (!type) fail("{} has no type", describe(shader, variable));
    const Id local = locals[variable] = builder.variable(type, initializer_of(global));
    is_new[local] = true;
    shader[local].flags = global.flags & Flag::RelaxedPrecision;
    copy_name(shader, variable, local);
    if (shader.contents(type).any(Content::PhysicalPointer)) decorate(shader, local, spv::Decoration::AliasedPointer);
  }
  for_each_in_function(shader, function, [&](Id id) {
    Inst& inst = shader[id];
    if (is_shader_call(inst.op)) return;
    for (Id& operand : inst.operands()) {
      if (const Id local = locals.get(operand)) operand = local;
    }
    // A built-in may have been volatile.
    if (inst.op == Op::Load && is_new.get(root_of(shader, pointer_of(inst))))
      shader.reshape(id, {pointer_of(inst)}, {});
  });
  fixup_deref_modes(shader, function);
  return locals;
}

Id flatten_stage(Shader& shader) {
  if (shader.entry_points.size() != 1) fail("it must have exactly one entry point");
  const Id function = entry_function_of(shader[find_stage(shader, "")]);
  PassContext context{shader};
  remove_dead_functions(context);
  inline_all_but(context, {}, nullptr);
  if (shader.functions.size() > 1) fail("its functions are too large or nest too deeply to be inlined");

  const std::vector<Id> variables = find_own_variables(shader, function);
  const SideTable<Id> locals = make_local(shader, function, variables);
  for (const Id call : calls_in(shader, function)) {
    const Id payload = payload_of(shader[call]);
    const Id local = locals.get(payload);
    if (!local) continue;
    Builder builder(shader, call);
    builder.store(payload, builder.load(local));
    builder.move_to(shader[call].next);
    builder.store(local, builder.load(payload));
  }
  for (const Id variable : variables) {
    if (mode_of(shader, variable) == Mode::Private) shader.remove(variable);
  }
  return function;
}

Id make_entry_point(Shader& shader, Model model, std::string_view name, Id function, Ids variables) {
  std::vector<Id> operands{function};
  for (const Id variable : variables) {
    if (shader.version >= spirv_version(1, 4) || mode_of(shader, variable) == Mode::Input) operands.push_back(variable);
  }
  std::vector<uint32_t> literals = string_words(name);
  literals.insert(literals.begin(), static_cast<uint32_t>(model));
  return shader.create(Op::EntryPoint, {}, operands, literals);
}

Id add_function(Shader& shader, Id result, Ids parameters, Id body) {
  SmallVector<Id> types{result};
  types.append(parameters);
  const Id function = shader.create(Op::Function, result, {shader.intern(Op::TypeFunction, {}, types), body}, {0});
  shader[body].set_owner(function);
  shader.functions.push_back(function);
  return function;
}

void clean_up(Shader& shader, Id function) {
  PassContext context{shader};
  const auto run = [&](auto pass, auto... arguments) {
    if (pass(context, function, arguments...)) context.analyses.keep_only({});
  };
  run(split_variables);
  run(promote_variables);
  // A loop that no longer repeats gives up its Params in one round, and they are folded in the next.
  for (int round = 0; round < 2; ++round) {
    run(simplify, Simplification::All);
    run(remove_dead_code);
  }
}

}  // namespace sheen::rt
