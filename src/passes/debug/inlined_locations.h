#pragma once

#include <ankerl/unordered_dense.h>

#include <vector>

#include "ir/shader.h"

namespace sheen {

// Records, in the source locations of inlined code, the calls that it came through.
class InlinedLocations {
 public:
  explicit InlinedLocations(Shader& shader) : shader_(shader) {}

  void enter_call(Location call_site);
  void leave_call() { calls_.pop_back(); }
  // The location that an instruction of the innermost callee has in the caller.
  Location inside_call(Location location);

 private:
  Id extend(Id chain, Id call);

  Shader& shader_;
  std::vector<Id> calls_;  // DebugInlinedAt, or none without debug scopes
  ankerl::unordered_dense::map<uint64_t, Id> extended_;
};

}  // namespace sheen
