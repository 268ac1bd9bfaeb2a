// Makes one module of several, and gives each import its export (docs/guide/interfaces.md). Errors are values, and any
// number of threads may merge at once.
#pragma once

#include <span>

#include "sheen/compile.h"

namespace sheen {

// What `compile` takes.
struct MergeInput {
  std::string_view path;
  std::string_view bytes;
  std::string_view entry_point{};  // if it is not empty, a new name for the module's one entry point
};

struct MergeOptions {
  bool library = false;  // keep the exports, and the imports that nothing exports
};

// The options' level or passes run on the merged module. Result::moves has the entry points that were renamed, and what
// those passes moved.
Result merge(std::span<const MergeInput> inputs, const Options& options = {}, const MergeOptions& merging = {});

}  // namespace sheen
