#pragma once

#include "ir/shader.h"

namespace sheen {

// As opposed to a Param where paths meet, or any other value.
inline bool is_function_parameter(const Shader& shader, Id id) {
  if (shader.op(id) != Op::Param) return false;
  while (shader.op(id) == Op::Param) id = shader[id].prev;
  return shader.op(id) == Op::Block && shader.op(shader[id].owner()) == Op::Function;
}

}  // namespace sheen
