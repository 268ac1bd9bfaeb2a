// Which entry points use each variable, struct member and specialisation constant.
#pragma once

#include <algorithm>
#include <deque>
#include <map>
#include <vector>

#include "ir/shader.h"

namespace sheen {

// Indices into Shader::entry_points, in order.
using Users = std::vector<uint32_t>;

// Of a global, or of a member of a variable at any depth. The elements of an array are not told apart.
struct Use {
  Users of_some;
  Users of_all;  // those that access it whole, and so every member
  std::map<uint32_t, Use*> members;
};

class Usage {
 public:
  explicit Usage(const Shader& shader);

  // Null if nothing uses it.
  const Use* of(Id global) const { return uses_.get(global); }
  bool is_used_by(Id global, uint32_t entry) const {
    return of(global) != nullptr && std::ranges::binary_search(of(global)->of_some, entry);
  }

 private:
  Use& use_of(Id global);
  Use& member_of(Use& whole, uint32_t index);
  void reach(Id id);
  void visit(Id id);
  void follow_chain(Id chain);

  const Shader& shader_;
  std::deque<Use> storage_;
  SideTable<Use*> uses_;  // of globals, and of what each access chain points to
  std::vector<Id> pending_;
  uint32_t entry_ = 0;
};

bool has_workgroups(const Inst& entry_point);

}  // namespace sheen
