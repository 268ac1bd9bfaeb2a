#pragma once

#include <vector>

#include "ir/shader.h"

namespace sheen {

// The ways back that the IR does not keep: from an instruction to its block, and from a value to its users. They are
// found when first asked for, and follow the API's edits, so that asking between edits stays linear. A pass needs new
// ones.
class CrossReferences {
 public:
  // None for a global.
  Id block_of(const Shader& shader, Id instruction);
  // Of an instruction or a block. None if it is inside something that was removed.
  Id function_of(const Shader& shader, Id id);
  // Whether `id` is `owner`, or inside it at any depth.
  bool is_within(const Shader& shader, Id id, Id owner);
  std::vector<Id> users_of(Shader& shader, Id value);

  uint32_t moves_of(Id instruction) const { return moves_.get(instruction); }

  void note_move(Id instruction) {
    blocks_[instruction] = {};
    ++moves_[instruction];
  }
  void note_use(Id user, Id value);
  void note_replacement(Id old, Id by);

 private:
  Id parent_of(const Shader& shader, Id id);
  void note_uses(Shader& shader, Id user);
  void catch_up(Shader& shader);

  SideTable<Id> blocks_;
  SideTable<uint32_t> moves_;
  SideTable<std::vector<Id>> candidates_;  // every user, and some that no longer are
  uint32_t seen_ids_ = 0;
};

}  // namespace sheen
