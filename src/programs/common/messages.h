#pragma once

#include <cstdio>
#include <cstdlib>
#include <span>

#include "platform/process.h"
#include "programs/common/arguments.h"
#include "sheen/diagnostic.h"
#include "support/located_error.h"

namespace sheen::cli {

inline bool prints_in_color(std::FILE* stream = stderr) {
  const char* const refusal = std::getenv("NO_COLOR");
  const char* const terminal = std::getenv("TERM");
  return takes_escape_codes(stream) && (!refusal || *refusal == '\0') &&
         (!terminal || terminal != std::string_view("dumb"));
}

inline void print_diagnostic(const Diagnostic& diagnostic) {
  std::fputs((prints_in_color() ? to_colored_string(diagnostic) : to_string(diagnostic)).c_str(), stderr);
}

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

// Returns the exit status of a program's work, after printing whatever it throws.
template <class Work>
int exit_status_of(Work work) try {
  return work();
} catch (const Exit& exit) {
  return exit.status;
} catch (const LocatedError& error) {
  print_diagnostic(error.diagnostic);
  return exit_failure;
} catch (const std::exception& error) {
  print_diagnostic({.message = error.what()});
  return exit_failure;
}

}  // namespace sheen::cli
