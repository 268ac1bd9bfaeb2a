#pragma once

#include <string_view>

#include "sheen/diagnostic.h"
#include "support/located_error.h"

namespace sheen {

// Where exceptions become values. Call it in a catch block; `file` is blamed unless the exception names another.
Diagnostic describe_current_exception(std::string_view file);

// For a job with several inputs: what `work` throws is blamed on this one.
template <class Work>
auto blaming(std::string_view file, Work work) try {
  return work();
} catch (const CompileError&) {
  throw LocatedError(describe_current_exception(file));
}

}  // namespace sheen
