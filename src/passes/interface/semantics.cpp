#include "passes/interface/semantics.h"

#include <algorithm>

#include "ir/builder.h"
#include "ir/constants.h"
#include "ir/entry_points.h"
#include "ir/preamble.h"
#include "ir/types.h"
#include "ir/walk.h"

namespace sheen {
namespace {

bool has_execution_mode(const Shader& shader, Id function, ListView<spv::ExecutionMode> wanted) {
  return std::ranges::any_of(shader.execution_modes, [&](Id id) {
    return shader[id].operand(0) == function && std::ranges::count(wanted, execution_mode_of(shader[id])) != 0;
  });
}

bool needs_quad_of_invocations(Op op) {
  return in_family(op, Family::Derivative) || op == Op::ImageQueryLod ||
         (in_family(op, Family::Sampling) && op_name(op).ends_with("ImplicitLod"));
}

// spirv-opt's, which stands out in a debugger.
Id conspicuous_constant(Shader& shader, Id type) {
  if (shader.op(type) != Op::TypeStruct) return constant_of(shader, type, 0xDEADBEEF'DEADBEEF);
  return null_constant(shader, type);
}

}  // namespace

bool set_maximal_reconvergence(Shader& shader, MaximalReconvergence options) {
  constexpr spv::ExecutionMode mode = spv::ExecutionMode::MaximallyReconvergesKHR;
  constexpr std::string_view extension = "SPV_KHR_maximal_reconvergence";
  if (!options.enable) {
    const size_t removed =
        std::erase_if(shader.execution_modes, [&](Id id) { return execution_mode_of(shader[id]) == mode; });
    return remove_extensions(shader, {extension}) || removed != 0;
  }
  bool progress = false;
  for (const Id entry_point : shader.entry_points) {
    const Id function = entry_function_of(shader[entry_point]);
    if (has_execution_mode(shader, function, {mode})) continue;
    shader.execution_modes.push_back(shader.create(Op::ExecutionMode, {}, {function}, {static_cast<uint32_t>(mode)}));
    add_extension(shader, extension);
    progress = true;
  }
  return progress;
}

bool replace_invalid_ops(Shader& shader) {
  if (shader.entry_points.empty() || shader.has_capability(spv::Capability::Linkage)) return false;
  const spv::ExecutionModel model = model_of(shader, shader.entry_points[0]);
  bool has_quads = model == spv::ExecutionModel::Fragment;
  for (const Id entry_point : shader.entry_points) {
    if (model_of(shader, entry_point) != model) return false;
    has_quads |=
        has_execution_mode(shader, entry_function_of(shader[entry_point]),
                           {spv::ExecutionMode::DerivativeGroupQuadsKHR, spv::ExecutionMode::DerivativeGroupLinearKHR});
  }
  const std::optional<Stage> stage = stage_of(model);
  const bool has_barriers = shader.version >= spirv_version(1, 3) || stage == Stage::TessControl ||
                            stage == Stage::Compute || stage == Stage::Task || stage == Stage::Mesh;
  bool progress = false;
  for_each_in_shader(shader, [&](Id id) {
    if (!has_quads && needs_quad_of_invocations(shader.op(id)))
      shader.replace(id, conspicuous_constant(shader, shader.type_of(id)));
    else if (!has_barriers && shader.op(id) == Op::ControlBarrier)
      shader.remove(id);
    progress |= shader[id].removed();
  });
  return progress;
}

bool copy_pointer_arguments(Shader& shader) {
  bool progress = false;
  for (const Id function : shader.functions) {
    for (const Id call : find_in_function(shader, function, [&](Id id) { return shader.op(id) == Op::FunctionCall; })) {
      Builder after(shader, shader[call].next);
      for (Id& argument : arguments_of(shader[call])) {
        if (!is_access_chain(shader.op(argument)) || mode_of(shader, argument) != Mode::Function) continue;
        const Id copy = Builder(shader, start_of(shader, function)).variable(held_type(shader, argument));
        Builder before(shader, call);
        before.store(copy, before.load(argument));
        after.store(std::exchange(argument, copy), after.load(copy));
        progress = true;
      }
    }
  }
  return progress;
}

}  // namespace sheen
