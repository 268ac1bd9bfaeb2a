#include "passes/raytracing/split/demands.h"

#include "ir/types.h"
#include "ir/walk.h"
#include "support/bits.h"

namespace sheen::rt {

Demands::Demands(Shader& shader, Id function, const Structure& structure, WordLayout& layout)
    : shader_(shader), layout_(layout) {
  std::vector<Id> pending;
  for_each_in_function(shader, function, [&](Id id) {
    if (shader.op(id) == Op::Param) {
      params_[structure.label_of(id)].push_back(id);
    } else if (!shader[id].has(Trait::Weak)) {
      pending.push_back(id);
    }
  });
  const auto pass_on = [&](Id user, size_t index) {
    const Id operand = shader[user].operand(index);
    if (shader.is_global(operand) || !shader.type_of(operand)) return;
    const Scalars added = of_operand(user, index) & ~demands_.get(operand);
    if (added == 0) return;
    demands_[operand] |= added;
    pending.push_back(operand);
  };
  while (!pending.empty()) {
    const Id id = take_last(pending);
    for (size_t index = 0; index < shader[id].operands().size(); ++index) pass_on(id, index);
    if (shader.op(id) != Op::Param) continue;
    structure.for_each_edge(structure.label_of(id), [&](Id edge) {
      pass_on(edge, first_edge_value(shader.op(edge)) + structure.index_of(id));
    });
  }
}

Scalars Demands::whole(Id value) const {
  const uint32_t count = layout_.scalar_count(shader_.type_of(value));
  return count == 0 ? all_scalars : low_mask(count);
}

Scalars Demands::of_operand(Id user, size_t index) const {
  const Inst& inst = shader_[user];
  if ((inst.op != Op::Block && !is_exit(inst.op)) || index < first_edge_value(inst.op))
    return of_operand(user, index, demands_.get(user));
  const Id label = inst.op == Op::Block ? user : exit_label(inst);
  return demands_.get(params_.get(label)[index - first_edge_value(inst.op)]);
}

Scalars Demands::through_shuffle(const Inst& shuffle, size_t index, Scalars wanted) const {
  const uint32_t split = layout_.scalar_count(shader_.type_of(shuffle.operand(0)));
  Scalars needed = 0;
  for (uint32_t lane = 0; const uint32_t source : shuffle.literals()) {
    if (!has_scalar(wanted, lane++) || source == ~0U || (source < split) != (index == 0)) continue;
    needed |= Scalars{1} << (source < split ? source : source - split);
  }
  return needed;
}

Scalars Demands::of_operand(Id user, size_t index, Scalars wanted) const {
  const Inst& inst = shader_[user];
  const Id operand = inst.operand(index);
  const Id type = shader_.type_of(operand);
  const Scalars all = whole(operand);
  if (!inst.has(Trait::Speculatable) || all == all_scalars || whole(user) == all_scalars) return all;
  if (wanted == 0) return 0;
  switch (inst.op) {
    case Op::CompositeExtract: return wanted << layout_.first_scalar(type, inst.literals()) % 64 & all;
    case Op::CompositeInsert: {
      const uint32_t first = layout_.first_scalar(inst.type, inst.literals()) % 64;
      return index == 0 ? wanted >> first & all : wanted & ~(whole(inst.operand(0)) << first);
    }
    case Op::CompositeConstruct:
      for (const Id earlier : inst.operands().first(index)) wanted >>= layout_.scalar_count(shader_.type_of(earlier));
      return wanted & all;
    case Op::VectorShuffle: return through_shuffle(inst, index, wanted);
    case Op::CopyObject:
    case Op::CopyLogical: return wanted;
    default:
      const bool is_lanewise = inst.has(Trait::Componentwise) || inst.op == Op::VectorTimesScalar;
      return is_lanewise && all == whole(user) ? wanted : all;
  }
}

}  // namespace sheen::rt
