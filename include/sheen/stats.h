// Counts what a SPIR-V module holds.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "sheen/diagnostic.h"

namespace sheen {

struct ModuleStats {
  size_t instructions = 0;  // inside functions, without labels, lines and non-semantic instructions
  size_t blocks = 0;
  size_t loops = 0;
  size_t calls = 0;
  size_t functions = 0;
  size_t bytes = 0;
  // From the IR, so all 0 for a module with a feature that Sheen does not know.
  size_t divergent = 0;             // values that may differ within a subgroup
  size_t live = 0;                  // the most values that are live at once
  size_t pressure = 0;              // the most 32-bit words
  std::optional<Diagnostic> error;  // with one, every count is 0
};

// `module` is SPIR-V in either byte order, assembly or .sir. What `compile` cannot read is an error, which `path`
// names.
ModuleStats measure(std::string_view path, std::string_view module);

// "-" is the standard input.
ModuleStats measure_file(const std::string& path);

}  // namespace sheen
