#pragma once

#include "passes/opt/memory_forwarding.h"

namespace sheen {

// The part of the simplify walk that gives stores their right size: one that puts back most of what it loaded stores
// only the rest, those that fill a vector lane by lane become one, and those that a wider one covers go. Stores to a
// bound buffer only shrink.
class StoreCombining {
 public:
  StoreCombining(Shader& shader, MemoryForwarding& memory) : shader_(shader), memory_(memory) {}

  // Returns whether it changed anything. It may replace the store.
  bool visit_store(Rewriter& rewriter, Id store, uint32_t stretch);

 private:
  bool shrink(Rewriter& rewriter, Id store);
  bool remove_covered(const Place& place);
  bool join_lanes(Rewriter& rewriter, Id store, const Place& place);

  Shader& shader_;
  MemoryForwarding& memory_;
  SmallVector<Id> unread_;  // the latest stores of this stretch, with no read since
  uint32_t stretch_ = 0;
  uint32_t reads_ = 0;
};

}  // namespace sheen
