#pragma once

#include <cstdio>
#include <span>

#include "sheen/diagnostic.h"

namespace sheen::cli {

inline void print_diagnostics(std::span<const Diagnostic> diagnostics) {
  for (const Diagnostic& diagnostic : diagnostics) std::fputs(to_string(diagnostic).c_str(), stderr);
}

// For any of the library's results.
template <class AnyResult>
void print_messages(const AnyResult& result) {
  std::fputs(result.trace.c_str(), stderr);
  print_diagnostics(result.diagnostics);
}

}  // namespace sheen::cli
