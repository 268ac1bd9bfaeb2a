#pragma once

#include "ir/control_flow.h"
#include "support/side_table.h"

namespace sheen {

// The edges into each label of a function, and the place of each Param. A walk fills it in as it goes.
class Edges {
 public:
  explicit Edges(const Shader& shader) : shader_(&shader) {}

  // The exits to a label and, for a loop's body or a case, the block itself.
  template <class Action>
  void for_each(Id label, Action action) const {
    for (Id edge = nodes_.get(label).last_edge; edge; edge = nodes_.get(edge).earlier_edge) action(edge);
  }
  bool reach(Id label) const { return static_cast<bool>(nodes_.get(label).last_edge); }
  // For a Param: its label, and which of the label's Params it is.
  Id label_of(Id param) const { return params_.get(param).label; }
  uint32_t index_of(Id param) const { return params_.get(param).index; }

  void enter_block(Id block) {
    const Op owner = shader_->op((*shader_)[block].owner());
    if (owner == Op::Loop || owner == Op::Switch) add(block, block);
    next_param_ = {block, 0};
  }
  void visit(Id id, const Inst& inst) {
    if (is_exit(inst.op)) add(id, exit_label(inst));
    if (inst.op != Op::Param) return;
    params_[id] = next_param_;
    ++next_param_.index;
  }
  void leave(Id construct) { next_param_ = {construct, 0}; }

 private:
  struct Node {
    Id last_edge;
    Id earlier_edge;
  };
  struct ParamPlace {
    Id label;
    uint32_t index = 0;
  };

  void add(Id edge, Id label) {
    nodes_[edge].earlier_edge = nodes_[label].last_edge;
    nodes_[label].last_edge = edge;
  }

  const Shader* shader_;
  SideTable<Node> nodes_;
  SideTable<ParamPlace> params_;
  ParamPlace next_param_;
};

}  // namespace sheen
