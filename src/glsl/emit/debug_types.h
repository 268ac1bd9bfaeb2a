#pragma once

#include <unordered_map>

#include "glsl/check/types.h"
#include "glsl/emit/debug_sources.h"

namespace sheen::glsl {

// Describes GLSL's types to a debugger. A struct may have several layouts, so its description has no offsets.
class DebugTypes {
 public:
  DebugTypes(DebugSources& sources, const Names& names) : sources_(sources), names_(names) {}

  Id describe(const Type* type);

 private:
  Id make(const Type* type);
  Id scalar(const Type* type);
  Id reference(const Type* type);
  Id composite(const Type* type, Id size, uint32_t flags, Ids members);
  Id structure(const Type* type);

  DebugSources& sources_;
  const Names& names_;
  std::unordered_map<const Type*, Id> described_;
  uint32_t reference_depth_ = 0;
};

}  // namespace sheen::glsl
