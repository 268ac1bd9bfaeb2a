#pragma once

#include <vector>

#include "glsl/check/tree.h"

namespace sheen::glsl {

// Something that gives a variable, or a member of one, a value.
struct Definition {
  static constexpr uint32_t whole = UINT32_MAX;

  Variable* variable = nullptr;  // null behind a buffer reference, and for a `return`
  uint32_t member = whole;
  bool is_precise = false;  // for a reason other than the variable's own qualifier
  Expression* value = nullptr;
};

// What the checker remembers about expressions, statements and functions.
struct CodeState {
  std::vector<Function*> functions;  // in the order of their first declarations
  Function* entry_point = nullptr;
  Function* function = nullptr;           // whose body is being checked
  CallSite* initializer_calls = nullptr;  // those outside any function
  uint32_t control_depth = 0;             // the branches, loops and switches around this place
  bool has_returned = false;              // a `return` precedes this place in its function
  uint32_t interlock_calls = 0;
  std::vector<Definition> definitions;
  std::vector<Name> unknown_names;  // each is reported once
  size_t constant_components = 0;
};

}  // namespace sheen::glsl
