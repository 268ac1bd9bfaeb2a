#pragma once

#include "ir/shader.h"

namespace sheen {

// The pure instructions that are visible at the current point of a walk, so that an equal one need not be computed.
class ValueNumbering {
 public:
  explicit ValueNumbering(Shader& shader) : shader_(shader) {}

  // An earlier instruction with the same value. If there is none, this one is remembered. Convergent instructions are
  // equal only within one `stretch` of straight code.
  Id find_or_add(Id id, uint32_t stretch);
  // An earlier instruction like `like`, but with another op.
  Id find_with_op(Op op, const Inst& like);
  // Makes `id` the one to be found, in place of an equal one.
  void prefer(Id id);

  uint32_t mark() const { return table_.size(); }
  void forget_since(uint32_t mark) { table_.truncate(mark); }

 private:
  struct Entry {
    Id id;
    uint32_t stretch;
  };

  uint32_t hash(const Inst& inst, uint32_t stretch) const;
  Entry* find_entry(uint32_t key, const Inst& inst, uint32_t stretch);
  bool are_equal(const Inst& first, const Inst& second) const;

  Shader& shader_;
  HashStack<Entry> table_;
};

// For an instruction that is about to stand in for an equal one.
inline void keep_common_promises(Inst& survivor, const Inst& duplicate) {
  survivor.flags -= wrap_flags - duplicate.flags;
}

}  // namespace sheen
