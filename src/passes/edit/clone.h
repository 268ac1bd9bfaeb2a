#pragma once

#include "ir/builder.h"

namespace sheen {

// Copies code. Operands that it has neither copied nor been told about stay as they are.
class Cloner {
 public:
  explicit Cloner(Shader& shader) : shader_(shader) {}

  void map(Id original, Id copy) { copies_[original] = copy; }
  Id mapped(Id original) const {
    const Id copy = copies_.get(original);
    return copy ? copy : original;
  }

  // Copies the instructions from `first` up to `end`, and all that is inside them, to before `position`.
  void clone_range(Id first, Id end, Id position);

  // For walk().
  void enter_block(Id block);
  void visit(Id id);
  void leave(Id construct);

 private:
  Id copy_of(Id id);

  Shader& shader_;
  SideTable<Id> copies_;
  Id position_;
  Id first_copy_;  // of the range in hand
};

// The instructions in a block at any depth, without debug information.
size_t code_size(Shader& shader, Id block);
// Whether there are more of them than `limit`. It counts no further.
bool is_larger_than(const Shader& shader, Id block, size_t limit);

}  // namespace sheen
