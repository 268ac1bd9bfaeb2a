#pragma once

#include "ir/shader.h"

namespace sheen {

// The instructions linked by `next` from a first one, for as long as `Continues` holds. The loop's body may remove or
// move the current one.
template <bool (*Continues)(const Inst&)>
class Chain {
 public:
  Chain(const Shader& shader, Id first) : shader_(&shader) { go_to(first); }

  struct End {};
  Chain begin() const { return *this; }
  End end() const { return {}; }
  bool empty() const { return !Continues((*shader_)[current_]); }
  size_t size() const {
    size_t count = 0;
    for (Chain rest = *this; !rest.empty(); ++rest) ++count;
    return count;
  }

  Id operator*() const { return current_; }
  void operator++() { go_to(next_); }
  bool operator==(End /*end*/) const { return empty(); }

 private:
  void go_to(Id id) {
    current_ = id;
    next_ = (*shader_)[id].next;
  }

  const Shader* shader_;
  Id current_;
  Id next_;
};

}  // namespace sheen
