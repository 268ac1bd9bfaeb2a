#pragma once

#include "glsl/extensions.h"
#include "glsl/extras.h"
#include "glsl/messages.h"
#include "glsl/names.h"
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
  const GlslExtras& extras;  // automatic bindings and locations, binding bases, resource limits
  DebugLevel debug_level = DebugLevel::None;
};

}  // namespace sheen::glsl
