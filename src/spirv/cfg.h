// One function as SPIR-V has it: basic blocks, edges and phis.
#pragma once

#include <ankerl/unordered_dense.h>

#include <vector>

#include "spirv/decoder.h"

namespace sheen {

using BlockIndex = uint32_t;
inline constexpr BlockIndex no_block = ~0U;

struct CfgBlock {
  uint32_t label = 0;
  // Word offsets.
  uint32_t lead = 0;  // of the debug information before its label; 0 if there is none
  uint32_t begin = 0;
  uint32_t merge_instruction = 0;  // 0 if it has none
  uint32_t terminator = 0;

  BlockIndex merge = no_block;
  BlockIndex continue_target = no_block;  // only a loop header has one
  uint32_t first_successor = 0;
  uint32_t successor_count = 0;
  uint32_t first_phi = 0;
  uint32_t phi_count = 0;

  uint32_t forward_edges = 0;       // from distinct reachable blocks
  bool is_declared_target = false;  // a merge block, continue target or case
  // Joins are blocks where paths meet although no header declares it. A block lists those that it immediately
  // dominates, the last in program order first.
  BlockIndex first_join = no_block;
  BlockIndex next_join = no_block;
};

class Cfg {
 public:
  explicit Cfg(Decoder& decoder) : decoder_(decoder) {}

  // Takes in the function whose first Label is at `offset`, in place of any earlier one. `lead` is that block's.
  void load(uint32_t offset, uint32_t lead);

  size_t size() const { return blocks_.size(); }
  const CfgBlock& operator[](BlockIndex block) const { return blocks_[block]; }
  // In the terminator's order: true then false, or the default then the cases.
  std::span<const BlockIndex> successors(BlockIndex block) const {
    return std::span(successors_).subspan(blocks_[block].first_successor, blocks_[block].successor_count);
  }
  std::span<const uint32_t> phi_offsets(BlockIndex block) const {
    return std::span(phis_).subspan(blocks_[block].first_phi, blocks_[block].phi_count);
  }
  // The SPIR-V id that a phi takes on the edge from a block.
  uint32_t incoming(const RawInst& phi, BlockIndex from);
  // The words that each case literal of this switch takes.
  size_t case_width(const RawInst& switch_inst) { return decoder_.entry(switch_inst.word(0)).wide ? 2 : 1; }

 private:
  uint32_t scan_block(uint32_t offset, uint32_t lead);
  void scan_terminator(const RawInst& raw, CfgBlock& block);
  BlockIndex block_of(uint32_t label);
  void link_blocks();
  void count_edges();
  void find_joins();
  std::vector<BlockIndex> structural_post_order() const;
  template <class Action>
  void for_each_structural_successor(BlockIndex block, Action action) const;

  Decoder& decoder_;
  std::vector<CfgBlock> blocks_;
  std::vector<BlockIndex> successors_;
  std::vector<uint32_t> phis_;
  ankerl::unordered_dense::map<uint64_t, uint32_t> large_phis_;  // by a phi's offset and a label
};

}  // namespace sheen
