#pragma once

#include "glsl/extensions.h"
#include "glsl/extras.h"
#include "glsl/messages.h"
#include "glsl/names.h"
#include "sheen/compile.h"
#include "support/arena.h"

namespace sheen::glsl {

// Lines are OpLine and OpSource, which need no extension.
enum class DebugLevel : uint8_t { None, Lines, Full };

// What every stage of the front end shares. It outlives them all.
struct Compilation {
  Arena& arena;
  Names& names;
  const SourceMap& sources;
  Messages& messages;
  const Dialect& dialect;
  const GlslOptions& options;
  const GlslExtras& extras;
  DebugLevel debug_level = DebugLevel::None;
};

}  // namespace sheen::glsl
