#include "passes/lower/split_params.h"

#include <vector>

#include "ir/walk.h"

namespace sheen {

bool split_params(Shader& shader, Id function, const ParamSplit& how) {
  std::vector<Id> labels;
  std::vector<Id> edges;
  for_each_in_function(shader, function, [&](Id id) {
    const Inst& inst = shader[id];
    if (inst.op == Op::Param && shader.op(inst.prev) != Op::Param) labels.push_back(inst.prev);
    if ((inst.op == Op::Block || is_exit(inst.op)) && !edge_values(inst).empty()) edges.push_back(id);
  });
  std::erase(labels, body_of(shader, function));

  bool progress = false;
  std::vector<Id> former_params;
  SideTable<size_t> first_former;  // plus one, for the labels that changed
  for (const Id label : labels) {
    const size_t first = former_params.size();
    for (const Id param : params_of(shader, label)) former_params.push_back(param);
    const Id code = after_params(shader, label);
    for (const Id param : std::span(former_params).subspan(first)) {
      ParamSplit::Parts parts;
      if (!how.choose(param, parts)) continue;
      Math math(shader, param);
      for (Id& part : parts) part = math.param(part, shader[param].flags - Flag::Pinned);
      math.move_to(code);
      shader.replace(param, how.join(math, param, parts));
      first_former[label] = first + 1;
      progress = true;
    }
  }

  for (const Id edge : edges) {
    Inst& inst = shader[edge];
    size_t next = first_former.get(inst.op == Op::Block ? edge : exit_label(inst));
    if (next-- == 0) continue;
    shader.resolve_operands(inst);
    Math math(shader, construct_of(shader, edge));
    ParamSplit::Parts operands(inst.operands().first(first_edge_value(inst.op)));
    for (const Id value : edge_values(inst)) {
      const Id param = former_params[next++];
      shader[param].removed() ? how.split(math, param, value, operands) : operands.push_back(value);
    }
    shader.set_operands(edge, operands);
  }
  return progress;
}

}  // namespace sheen
