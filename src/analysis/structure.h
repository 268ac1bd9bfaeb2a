#pragma once

#include "analysis/edges.h"

namespace sheen {

// Where each instruction of a function stands in its tree: dominance, nesting, and the edges into each label.
class Structure {
 public:
  Structure(Shader& shader, Id function);

  // The block that directly holds an instruction, or the owner of a block. None if `id` is not in the function.
  Id parent(Id id) const { return nodes_.get(id).parent; }
  // Whether `inner` is `outer` or lies within it.
  bool encloses(Id outer, Id inner) const {
    const uint32_t place = nodes_.get(inner).order;
    return nodes_.get(outer).order <= place && place <= nodes_.get(outer).last_inside;
  }
  // Whether `first`, with all that is inside it, comes before `second`.
  bool precedes(Id first, Id second) const { return nodes_.get(first).last_inside < nodes_.get(second).order; }
  // Whether the instruction `user` can see the local value `definition`.
  bool dominates(Id definition, Id user) const {
    return parent(definition) && precedes(definition, user) && encloses(parent(definition), user);
  }

  // The exits to a label and, for a loop's body or a case, the block itself.
  template <class Action>
  void for_each_edge(Id label, Action action) const {
    edges_.for_each(label, action);
  }
  // For a Param: its label, and which of the label's Params it is.
  Id label_of(Id param) const { return edges_.label_of(param); }
  uint32_t index_of(Id param) const { return edges_.index_of(param); }

 private:
  struct Node {
    Id parent;
    uint32_t order = 0;
    uint32_t last_inside = 0;
  };
  class Collector;

  SideTable<Node> nodes_;
  Edges edges_;
};

}  // namespace sheen
