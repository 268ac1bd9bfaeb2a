#pragma once

#include <vector>

#include "ir/builder.h"
#include "support/small_vector.h"

namespace sheen {

// The control-flow part of the simplify walk. On the way in it drops the arms that a constant rules out; on the way
// out, knowing every edge that is left, it forwards Params that have one value and straightens what remains.
class BranchPruning {
 public:
  BranchPruning(Shader& shader, bool forwards_params, bool prunes)
      : shader_(shader), forwards_params_(forwards_params), prunes_(prunes) {}

  bool progress = false;

  void note_value(Id id) { nodes_[id].order = ++count_; }
  void enter_block(Id block);
  // For a construct or an exit.
  void visit(Id id);
  // Whether the block is about to take its construct's place, so that its values stay visible.
  bool will_inline(Id block) const;
  void leave(Id construct);

  // Params that have been forwarded, for the walk to take note of and clear.
  struct Forwarded {
    Id param;
    Id value;
  };
  std::vector<Forwarded> forwarded;

 private:
  struct Node {
    uint32_t order = 0;
    Id last_edge;
    Id earlier_edge;
  };
  using EdgeList = SmallVector<Id>;

  void prune_if(Id id);
  void prune_switch(Id id);
  void prune_conditional_exit(Id id);
  void prune_exit(Id id);
  void keep_only(Id construct, Id block);

  void add_edge(Id edge, Id label);
  EdgeList edges_to(Id label) const;
  void forward(Id param, Id value);
  void forward_all(Id label, Id edge);
  Id sole_value(Id label, Id param, size_t index, const EdgeList& edges) const;
  void simplify_params(Id label, const EdgeList& edges);
  void replace_with_block(Id construct, Id block);
  void swap_last_exits(Id scope);
  void straighten_if(Id id, const EdgeList& edges);

  Shader& shader_;
  bool forwards_params_;
  bool prunes_;
  SideTable<Node> nodes_;
  uint32_t count_ = 0;
};

}  // namespace sheen
