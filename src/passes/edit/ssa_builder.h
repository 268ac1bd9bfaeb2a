#pragma once

#include <vector>

#include "ir/builder.h"

namespace sheen {

// Builds SSA form for a set of slots during one walk of a function. The client reads and writes slots as it meets their
// accesses and forwards the walk's events; this adds the Params and exit values.
//
// It keeps one current value for each slot and a trail of changes. An exit costs as much as what changed since its
// construct began, so the work is linear in the size of the result.
class SsaBuilder {
 public:
  using Slot = uint32_t;

  explicit SsaBuilder(Shader& shader) : shader_(shader) {}

  // The slot's value matters only within blocks nested at least `depth` deep, the function's body being 1.
  Slot add_slot(Id type, Flags flags, uint32_t depth);
  Id read(Slot slot);
  void write(Slot slot, Id value);

  void open_construct(Id construct);
  void enter_block(Id block);
  // After enter_block for a loop's body, with every slot that the loop may write.
  void add_loop_params(Id body, std::span<const Slot> written);
  void visit_exit(Id exit);
  void leave_block();
  void close_construct(Id construct);

  // The Params that the last event made.
  struct NewParam {
    Slot slot;
    Id param;
  };
  std::span<const NewParam> new_params() const { return new_params_; }

 private:
  struct SlotState {
    Id type;
    Flags flags;
    uint32_t depth;
    Id value;
    uint32_t logged_in = 0;  // the serial of the block whose part of the trail holds it
    uint32_t column = 0;     // scratch
    uint32_t stamp = 0;      // scratch
  };
  struct Change {
    Slot slot;
    Id value;  // on the trail the old one, in an edge the new one
    uint32_t logged_in;
  };
  struct Edge {
    Id edge;
    uint32_t first_change;
    uint32_t end_change;
    uint32_t earlier;  // an index plus one
  };
  struct Label {
    uint32_t trail_start = 0;
    uint32_t depth = 0;  // of the block that holds the construct
    uint32_t last_edge = 0;
  };
  struct OpenBlock {
    uint32_t trail_start;
    uint32_t serial;
    uint32_t first_carried;
  };

  void record_edge(Id edge, Id label);
  void merge_edges(Id label);

  Shader& shader_;
  std::vector<SlotState> slots_;
  std::vector<Change> trail_;
  std::vector<Change> edge_changes_;
  std::vector<Edge> edges_;
  std::vector<OpenBlock> blocks_;
  std::vector<Slot> carried_;  // by the Params of the open loops
  std::vector<NewParam> new_params_;
  std::vector<Id> table_;  // scratch: values by slot and edge
  SideTable<Label> labels_;
  uint32_t serial_ = 0;
};

}  // namespace sheen
