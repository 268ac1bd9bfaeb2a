#include "analysis/structure.h"

#include "ir/walk.h"

namespace sheen {

class Structure::Collector {
 public:
  Collector(const Shader& shader, Structure& result) : shader_(shader), nodes_(result.nodes_), edges_(result.edges_) {}

  void enter_block(Id block) {
    place(block, shader_[block].owner());
    block_ = block;
    edges_.enter_block(block);
  }

  void visit(Id id) {
    place(id, block_);
    edges_.visit(id, shader_[id]);
  }

  void leave_block(Id block) { nodes_[block].last_inside = count_; }

  void leave(Id construct) {
    nodes_[construct].last_inside = count_;
    block_ = nodes_[construct].parent;
    edges_.leave(construct);
  }

 private:
  void place(Id id, Id parent) {
    Node& node = nodes_[id];
    node.parent = parent;
    node.order = node.last_inside = ++count_;
  }

  const Shader& shader_;
  SideTable<Node>& nodes_;
  Edges& edges_;
  uint32_t count_ = 0;
  Id block_;
};

Structure::Structure(Shader& shader, Id function) : edges_(shader) {
  Collector collector(shader, *this);
  walk(shader, body_of(shader, function), collector);
}

}  // namespace sheen
