#pragma once

#include <cstdio>
#include <span>

#include "sheen/diagnostic.h"

namespace sheen::cli {

inline void print_diagnostic(const Diagnostic& diagnostic) { std::fputs(to_string(diagnostic).c_str(), stderr); }

inline void print_diagnostics(std::span<const Diagnostic> diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics) print_diagnostic(diagnostic);
}

// For any of the library's results. Returns whether it is ok.
template <class AnyResult>
bool print_messages(const AnyResult& result) {
  std::fputs(result.trace.c_str(), stderr);
  print_diagnostics(result.diagnostics);
  return result.ok;
}

}  // namespace sheen::cli
