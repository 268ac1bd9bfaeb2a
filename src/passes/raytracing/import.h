// Copies an entry point, and all that it needs, from one shader into another. Debug information stays behind.
#pragma once

#include <optional>
#include <vector>

#include "passes/edit/importer.h"

namespace sheen::rt {

struct SpecValue {
  uint32_t id = 0;
  uint64_t bits = 0;
  std::optional<double> number;  // what `bits` means, if the constant's type was not known to whoever gave it
};

struct ImportOptions {
  // If given, specialisation constants become plain ones, with these values or else their defaults.
  std::optional<std::vector<SpecValue>> specialisation;
  bool keep_lines = false;
};

// A shader of only that entry point.
Shader extract_entry_point(Shader& source, Id entry_point, const ImportOptions& options);

}  // namespace sheen::rt
