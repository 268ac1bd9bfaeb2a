#include "passes/lower/split_params.h"

#include <vector>

#include "ir/walk.h"

namespace sheen {
namespace {

class ParamSplitter {
 public:
  ParamSplitter(Shader& shader, const ParamSplit& how) : shader_(shader), how_(how) {}

  bool run(Id function) {
    std::vector<Id> labels;
    std::vector<Id> edges;
    for_each_in_function(shader_, function, [&](Id id) {
      const Inst& inst = shader_[id];
      if (inst.op == Op::Param && shader_.op(inst.prev) != Op::Param) labels.push_back(inst.prev);
      if ((inst.op == Op::Block || is_exit(inst.op)) && !edge_values(inst).empty()) edges.push_back(id);
    });
    bool progress = false;
    for (const Id label : labels) progress |= label != body_of(shader_, function) && split_label(label);
    if (!progress) return false;
    for (const Id edge : edges) split_edge(edge);
    return true;
  }

 private:
  bool split_label(Id label) {
    const size_t first = former_params_.size();
    for (const Id param : params_of(shader_, label)) former_params_.push_back(param);
    const Id code = after_params(shader_, label);
    for (const Id param : std::span(former_params_).subspan(first)) {
      ParamSplit::Parts parts;
      if (!how_.choose(param, parts)) continue;
      Math math(shader_, param);
      for (Id& part : parts) part = math.param(part, shader_[param].flags - Flag::Pinned);
      math.move_to(code);
      shader_.replace(param, how_.join(math, param, parts));
      first_former_[label] = first + 1;
    }
    return first_former_.get(label) != 0;
  }

  void split_edge(Id edge) {
    Inst& inst = shader_[edge];
    size_t next = first_former_.get(inst.op == Op::Block ? edge : exit_label(inst));
    if (next-- == 0) return;
    shader_.resolve_operands(inst);
    Math math(shader_, construct_of(shader_, edge));
    ParamSplit::Parts operands(inst.operands().first(first_edge_value(inst.op)));
    for (const Id value : edge_values(inst)) {
      const Id param = former_params_[next++];
      shader_[param].removed() ? how_.split(math, param, value, operands) : operands.push_back(value);
    }
    shader_.set_operands(edge, operands);
  }

  Shader& shader_;
  const ParamSplit& how_;
  std::vector<Id> former_params_;
  SideTable<size_t> first_former_;  // plus one, for the labels that changed
};

}  // namespace

bool split_params(Shader& shader, Id function, const ParamSplit& how) {
  return ParamSplitter(shader, how).run(function);
}

}  // namespace sheen
