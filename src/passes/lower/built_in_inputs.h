// Reading the built-ins that a lowering needs.
#pragma once

#include <map>

#include "passes/edit/math.h"

namespace sheen {

// For the code of one function.
class BuiltInInputs {
 public:
  BuiltInInputs(Shader& shader, Id function) : shader_(shader), function_(function) {}

  // It declares the variable if need be, and gives its value as `type`. Throws a CompileError if the function is none
  // of several entry points, since they may not be able to share a variable.
  Id load(Math& math, spv::BuiltIn built_in, Id type);

 private:
  Id find_or_declare(spv::BuiltIn built_in, Id type);

  Shader& shader_;
  Id function_;
  std::map<spv::BuiltIn, Id> variables_;
};

}  // namespace sheen
