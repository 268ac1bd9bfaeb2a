#include "passes/specialize/blueprint.h"

#include "analysis/written_globals.h"
#include "ir/entry_points.h"
#include "ir/placement.h"
#include "ir/walk.h"
#include "passes/specialize/code_copier.h"

namespace sheen {
namespace {

void study_globals(Blueprint& blueprint) {
  const Shader& shader = blueprint.shader;
  for (auto place = static_cast<uint32_t>(shader.globals.size()); const Id id : shader.globals) {
    blueprint.places_from_end[id] = place--;
    const Inst& inst = shader[id];
    if (inst.removed()) continue;
    if (is_written_unused(shader, id)) blueprint.roots.push_back(id);
    const bool is_text = inst.op == Op::ExtInstImport || inst.op == Op::String;
    blueprint.is_nominal[id] =
        !is_text && (!is_interned_op(inst.op) || !inst.flags.empty() || has_any_decoration(shader, id));
  }
}

Flags float_mode_of(const Shader& shader) {
  for (const Id id : shader.execution_modes) {
    const auto mode = execution_mode_of(shader[id]);
    if (mode == spv::ExecutionMode::RoundingModeRTZ || mode == spv::ExecutionMode::DenormFlushToZero)
      return Flag::FloatMode;
  }
  return {};
}

bool specialize_in_place(Shader& shader, Unset unset) {
  Specialized result = specialize(Blueprint(shader), {}, unset, shader.id_bound());
  if (result.changed) shader = std::move(result.shader);
  return result.changed;
}

}  // namespace

Blueprint::Blueprint(Shader& original)
    : shader(original), settable(find_settable_constants(original)), float_mode(float_mode_of(original)) {
  for_each_in_shader(original, [&](Id id) {
    const Inst& inst = shader[id];
    if (!is_exit(inst.op)) return;
    const Inst& next = shader[inst.next];
    if (next.op != Op::Block || next.owner() != exit_label(inst)) has_early_exit[exit_label(inst)] = true;
  });
  study_globals(*this);
}

Specialized specialize(const Blueprint& blueprint, std::span<const SpecBits> values, Unset unset,
                       uint32_t reserved_ids) {
  const Shader& source = blueprint.shader;
  Specialized result;
  Shader& target = result.shader;
  while (target.id_bound() < reserved_ids) target.create(Op::Removed);
  target.version = source.version;

  GlobalCopier globals(blueprint, target, values, unset);
  for (const Id id : source.preamble) {
    if (!source[id].removed()) target.preamble.push_back(globals.copy_outside_globals(id));
  }
  CodeCopier code(blueprint, target, globals);
  for (const Id function : source.functions) target.functions.push_back(code.declare(function));
  for (const Id id : blueprint.roots) globals.copy_of(id);
  for (const Id id : source.entry_points) target.entry_points.push_back(globals.copy_outside_globals(id));
  for (const Id id : source.execution_modes) target.execution_modes.push_back(globals.copy_outside_globals(id));
  for (const Id id : source.source_notes) target.source_notes.push_back(globals.copy_outside_globals(id));
  for (const Id function : source.functions) code.define(function);
  globals.finish();
  result.changed = globals.changed();
  return result;
}

Shader copy_of(Shader& shader, uint32_t reserved_ids) {
  return specialize(Blueprint(shader), {}, Unset::StaySymbolic, reserved_ids).shader;
}

bool freeze_spec_constants(Shader& shader) { return specialize_in_place(shader, Unset::TakeDefaults); }
bool fold_spec_constants(Shader& shader) { return specialize_in_place(shader, Unset::StaySymbolic); }

}  // namespace sheen
