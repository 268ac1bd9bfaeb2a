#pragma once

#include <utility>

#include "sheen/diagnostic.h"
#include "support/error.h"

namespace sheen {

// A CompileError that knows its place. An empty file means the input itself.
class LocatedError : public CompileError {
 public:
  explicit LocatedError(Diagnostic located) : CompileError(located.message), diagnostic(std::move(located)) {}

  Diagnostic diagnostic;
};

}  // namespace sheen
