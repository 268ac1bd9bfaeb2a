#pragma once

#include <algorithm>

#include "ir/limits.h"
#include "ir/shader.h"
#include "support/error.h"

namespace sheen {

// Holds types to the limit on nesting, so that code may recurse over their parts.
class TypeNesting {
 public:
  // For each global in turn. Throws a CompileError past the limit.
  void check(const Shader& shader, Id id) {
    const Inst& type = shader[id];
    if (type.op != Op::TypeStruct && type.op != Op::TypeArray && type.op != Op::TypeRuntimeArray) return;
    uint16_t inner = 0;
    for (const Id part : type.operands()) inner = std::max(inner, depths_.get(part));
    if (inner >= limits::nesting_depth) fail("types nest deeper than the limit of {}", limits::nesting_depth);
    depths_[id] = static_cast<uint16_t>(inner + 1);
  }

 private:
  SideTable<uint16_t> depths_;
};

}  // namespace sheen
