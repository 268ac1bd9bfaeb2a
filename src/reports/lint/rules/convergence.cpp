// Barriers and derivatives, which all of a workgroup or a quad must reach together.
#include "ir/constants.h"
#include "ir/walk.h"
#include "reports/lint/divergent_control.h"
#include "reports/lint/rules/rules.h"

namespace sheen::linting {
namespace {

bool is_workgroup_barrier(const Shader& shader, const Inst& inst) {
  return inst.op == Op::ControlBarrier &&
         constant_index(shader, inst.operand(0)) == static_cast<uint32_t>(spv::Scope::Workgroup);
}

// What an instruction takes the derivative of, if anything.
Id differentiated_value(const Inst& inst) {
  if (in_family(inst.op, Family::Derivative)) return inst.operand(0);
  const bool has_implicit_lod = in_family(inst.op, Family::Sampling) && inst.has(Trait::Convergent);
  return has_implicit_lod || inst.op == Op::ImageQueryLod ? inst.operand(1) : Id{};
}

}  // namespace

void check_barriers(Subject& subject, Id entry_point) {
  if (!subject.wants(Rule::DivergentBarrier)) return;
  Shader& shader = subject.shader;
  const Id function = entry_function_of(shader[entry_point]);
  const std::vector<Id> barriers =
      find_in_function(shader, function, [&](Id id) { return is_workgroup_barrier(shader, shader[id]); });
  if (barriers.empty() || InvocationIds(shader, function).workgroup_size() == 1) return;
  const DivergentValues values(subject, entry_point, Group::Workgroup);
  const SideTable<Absence> absences = find_absences(shader, function, values, false);
  SideTable<bool> is_blamed;  // one early return is one finding, however many barriers follow it
  for (const Id barrier : barriers) {
    if (const Absence& absence = absences.get(barrier); absence && !std::exchange(is_blamed[absence.branch], true)) {
      subject.report(Rule::DivergentBarrier, barrier, "only some invocations of the workgroup may reach this barrier",
                     explain_absence(subject, absence, values));
    }
  }
}

void check_derivatives(Subject& subject, Id entry_point) {
  if (!subject.wants(Rule::DivergentDerivative) && !subject.wants(Rule::DerivativeAfterDiscard)) return;
  Shader& shader = subject.shader;
  const Id function = entry_function_of(shader[entry_point]);
  const std::vector<Id> derivatives =
      find_in_function(shader, function, [&](Id id) { return static_cast<bool>(differentiated_value(shader[id])); });
  if (derivatives.empty()) return;
  const DivergentValues values(subject, entry_point, Group::Quad);
  const SideTable<Absence> by_branches = find_absences(shader, function, values, false);
  const SideTable<Absence> by_discards = find_absences(shader, function, values, true);
  for (const Id id : derivatives) {
    // Any level of detail will do for a place that all of the quad shares.
    if (!values.is_divergent(differentiated_value(shader[id]))) continue;
    const std::string_view what = in_family(shader.op(id), Family::Derivative)
                                      ? "this derivative needs the whole quad"
                                      : "this texture access needs the whole quad for its level of detail";
    if (const Absence& absence = by_branches.get(id)) {
      subject.report(Rule::DivergentDerivative, id, formatted("{}, but only part of it may get here", what),
                     explain_absence(subject, absence, values));
    } else if (const Absence& discard = by_discards.get(id)) {
      subject.report(Rule::DerivativeAfterDiscard, id, formatted("{}, but part of it may have been discarded", what),
                     explain_absence(subject, discard, values));
    }
  }
}

}  // namespace sheen::linting
