#pragma once

#include <algorithm>
#include <vector>

#include "ir/shader.h"

namespace sheen {

// The variables, memory copies and constructs of a function, so that a pass can tell without a walk that it has nothing
// to do. It follows edits by itself, unless they move code in from another function, and errs towards holding too much.
class Inventory {
 public:
  Inventory(const Shader& shader, Id function);

  template <class Predicate>
  bool holds(Predicate matches) {
    catch_up();
    return std::ranges::any_of(items_, [&](Id id) { return matches(shader_[id]); });
  }
  bool holds(Op op) {
    return holds([&](const Inst& inst) { return inst.op == op; });
  }
  bool holds_construct() {
    return holds([](const Inst& inst) { return inst.has(Trait::Construct); });
  }
  template <class Action>
  void for_each(Op op, Action action) {
    catch_up();
    for (const Id id : items_) {
      if (shader_.op(id) == op) action(id);
    }
  }

 private:
  void note(Id id);
  void catch_up();

  const Shader& shader_;
  std::vector<Id> items_;
  uint32_t first_unseen_;
};

}  // namespace sheen
