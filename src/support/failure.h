#pragma once

#include <string_view>

#include "sheen/compile.h"
#include "support/located_error.h"

namespace sheen {

// Where exceptions become values. Call it in a catch block; `file` is blamed unless the exception names another.
Diagnostic describe_current_exception(std::string_view file);

// Runs `work`, and makes what it throws the result's error.
template <class AnyResult, class Work>
void attempt(AnyResult& result, std::string_view file, Work work) try {
  work();
} catch (...) {
  result.ok = false;
  result.diagnostics.push_back(describe_current_exception(file));
}

// The other way: adds to `warnings` and `trace` what the result has for them, and throws its last error.
std::string output_or_throw(Result result, std::vector<Diagnostic>& warnings, std::string& trace);

// For a job with several inputs: what `work` throws is blamed on this one.
template <class Work>
auto blaming(std::string_view file, Work work) try {
  return work();
} catch (const CompileError&) {
  throw LocatedError(describe_current_exception(file));
}

}  // namespace sheen
