#pragma once

#include <span>
#include <string_view>

#include "passes/manager/pass_arguments.h"

namespace sheen {

// A pass works on the whole shader or on one function at a time.
struct Pass {
  std::string_view name;
  std::string_view summary;
  bool (*run)(PassContext&, Id function, const PassArguments&);
  bool is_per_function;
  AnalysisSet preserves;  // when it makes progress; otherwise all are
  bool finishes = false;  // a second run never makes progress
};

std::span<const Pass> all_passes();
// Throws a CompileError if there is none.
const Pass& find_pass(std::string_view name);

}  // namespace sheen
