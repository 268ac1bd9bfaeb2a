// An index into an array of descriptors must be the same throughout a draw or a workgroup, unless it says otherwise.
#include "analysis/memory.h"
#include "analysis/resources.h"
#include "ir/walk.h"
#include "reports/lint/divergent_values.h"
#include "reports/lint/marks.h"
#include "reports/lint/rules/rules.h"

namespace sheen::linting {
namespace {

bool is_descriptor_array(const Shader& shader, Id id) {
  if (!is_global_variable(shader, id) || !is_array(shader, held_type(shader, id))) return false;
  const std::optional<DescriptorKind> kind = descriptor_kind(shader, mode_of(shader, id), held_type(shader, id));
  // Acceleration structures need no decoration.
  return kind && *kind < DescriptorKind::AccelerationStructure;
}

// Compilers put the decoration on the index, the pointer, the handle or what is made of that. Any of these will do.
void spread_to_descriptors(const Shader& shader, Id decorated, SideTable<bool>& is_declared) {
  for (SmallVector<Id> pending{decorated}; !pending.empty();) {
    const Id id = take_last(pending);
    const Inst& inst = shader[id];
    if (std::exchange(is_declared[id], true)) continue;
    if (inst.op == Op::SampledImage) {
      pending.append(inst.operands());
    } else if (is_access_chain(inst.op) || inst.op == Op::Load || inst.op == Op::Image || inst.op == Op::CopyObject ||
               inst.op == Op::ImageTexelPointer) {
      const Contents contents = shader.contents(inst.type);
      if (contents.any(Content::Handle | Content::LogicalPointer)) pending.push_back(inst.operand(0));
    }
  }
}

}  // namespace

void mark_descriptor_indices(Subject& subject, Id function) {
  Shader& shader = subject.shader;
  if (!subject.wants(Rule::MissingNonUniform)) return;
  SideTable<bool> is_declared;
  const std::vector<Id> chains = find_in_function(shader, function, [&](Id id) {
    const Inst& inst = shader[id];
    if (inst.flags.any(Flag::NonUniform)) spread_to_descriptors(shader, id, is_declared);
    return is_access_chain(inst.op) && inst.operands().size() > 1 && is_descriptor_array(shader, base_of(inst));
  });
  for (const Id chain : chains) {
    const Id index = indices_of(shader[chain])[0];
    if (is_declared.get(chain) || is_declared.get(index) || shader.is_global(index)) continue;
    Builder builder(shader, chain);
    add_mark(builder, Mark::DescriptorIndex, base_of(shader[chain]), {}, {index});
  }
}

void check_descriptor_indices(Subject& subject, Id entry_point) {
  Shader& shader = subject.shader;
  const std::vector<Id> marks = find_in_function(shader, entry_function_of(shader[entry_point]),
                                                 [&](Id id) { return mark_of(shader[id]) == Mark::DescriptorIndex; });
  if (marks.empty()) return;
  const DivergentValues values(subject, entry_point, Group::Draw);
  for (const Id mark : marks) {
    const Id index = shader[mark].operand(0);
    if (!values.is_divergent(index)) continue;
    std::vector<Note> reasons;
    values.explain(index, "the index", reasons);
    subject.report(Rule::MissingNonUniform, mark,
                   formatted("this index into {} may differ between invocations, so it needs nonuniformEXT",
                             quoted_name(shader, marked_variable(shader[mark]), "an array of descriptors")),
                   std::move(reasons));
  }
}

}  // namespace sheen::linting
