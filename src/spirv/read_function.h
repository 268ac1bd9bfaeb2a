#pragma once

#include <vector>

#include "spirv/cfg.h"
#include "spirv/read_code.h"

namespace sheen {

// Builds a function's tree from its basic blocks. Phis become Params and exit values as each edge is translated; only
// when the whole tree stands are values carried out of the constructs that hide them.
class FunctionReader {
 public:
  explicit FunctionReader(Decoder& decoder)
      : decoder_(decoder),
        shader_(decoder.shader),
        builder_(decoder.shader, {}),
        code_(decoder, builder_),
        cfg_(decoder) {}

  // Fills the body of `function` from the instructions after its OpFunction, which start at `offset`.
  void read(Id function, uint32_t offset, bool is_import);
  const CodeFindings& findings() const { return code_.findings; }

 private:
  struct BlockState {
    Id label;  // while a branch to the block is an exit
    uint32_t exit_count = 0;
    bool translated = false;
    uint32_t case_index = 0;  // among the cases of the switch being built
  };

  enum class Job : uint8_t {
    Edge,       // fill `block` with the edge from `from` to `to`
    Case,       // likewise, for a case that another may fall into
    Resume,     // a construct is complete: go on in `block` with `to`, the basic block that it exits to
    EndSwitch,  // order the cases of the switch `construct`
    EndLoop,    // close the back edge of the header `to`
  };
  struct Task {
    Job job;
    Id block;
    size_t depth;
    BlockIndex from;
    BlockIndex to;
    Id construct;
  };

  uint32_t read_parameters(uint32_t offset);
  void run(const Task& task);
  void resume(const Task& task);
  bool dissolve_continue_scope(Id scope, BlockIndex target);
  void follow(BlockIndex block);
  void enter(Id block);
  void push(Job job, Id block, BlockIndex from, BlockIndex to, Id construct = {});

  void bind_phis(BlockIndex block);
  void make_params(BlockIndex block);
  void collect_edge_values(BlockIndex from, BlockIndex to);
  BlockIndex take_edge(BlockIndex from, BlockIndex to);
  bool is_back_edge(BlockIndex to) const;
  Id exit_label_for(BlockIndex from, BlockIndex to);

  Id open_loop(BlockIndex header);
  void open_scope(BlockIndex target, ScopeKind kind);
  void exits_to(BlockIndex target, Id construct);
  BlockIndex translate_terminator(BlockIndex block);
  BlockIndex translate_conditional(BlockIndex block, const RawInst& raw, BlockIndex merge, uint32_t control);
  void translate_switch(BlockIndex block, const RawInst& raw, BlockIndex merge, uint32_t control);

  Decoder& decoder_;
  Shader& shader_;
  Builder builder_;
  CodeReader code_;
  Cfg cfg_;
  Id function_;
  std::vector<BlockState> states_;
  std::vector<Task> tasks_;
  SideTable<Id> open_cases_;     // by switch
  SideTable<Id> fallthroughs_;   // by case
  SmallVector<Id> values_;       // for the phis of the block being entered
  bool values_are_new_ = false;  // they are Params made for those phis
};

// Puts each case of a switch directly before the one that it falls into. Throws a CompileError if no order does that.
void order_cases(Shader& shader, Id switch_construct, const SideTable<Id>& falls_into);

}  // namespace sheen
