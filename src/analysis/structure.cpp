#include "analysis/structure.h"

#include "ir/walk.h"

namespace sheen {

class Structure::Collector {
 public:
  Collector(const Shader& shader, Structure& result)
      : shader_(shader), nodes_(result.nodes_), params_(result.params_) {}

  void enter_block(Id block) {
    const Id owner = shader_[block].owner();
    place(block, owner);
    if (shader_.op(owner) == Op::Loop || shader_.op(owner) == Op::Switch) add_edge(block, block);
    block_ = block;
    next_param_ = {block, 0};
  }

  void visit(Id id) {
    const Inst& inst = shader_[id];
    place(id, block_);
    if (is_exit(inst.op)) add_edge(id, exit_label(inst));
    if (inst.op == Op::Param) {
      params_[id] = next_param_;
      ++next_param_.index;
    }
  }

  void leave_block(Id block) { nodes_[block].last_inside = count_; }

  void leave(Id construct) {
    nodes_[construct].last_inside = count_;
    block_ = nodes_[construct].parent;
    next_param_ = {construct, 0};
  }

 private:
  void place(Id id, Id parent) {
    Node& node = nodes_[id];
    node.parent = parent;
    node.order = node.last_inside = ++count_;
  }

  void add_edge(Id edge, Id label) {
    nodes_[edge].earlier_edge = nodes_[label].last_edge;
    nodes_[label].last_edge = edge;
  }

  const Shader& shader_;
  SideTable<Node>& nodes_;
  SideTable<ParamPlace>& params_;
  uint32_t count_ = 0;
  Id block_;
  ParamPlace next_param_;
};

Structure::Structure(Shader& shader, Id function) {
  Collector collector(shader, *this);
  walk(shader, body_of(shader, function), collector);
}

}  // namespace sheen
