#pragma once

#include "ir/shader.h"

namespace sheen {

struct ReadOptions {
  bool strip_debug = false;  // drop names, sources, lines and debug information
};

// Reads a module of either byte order. Safe on any words: bad ones throw a CompileError that gives the place and the
// cause, and valid ones that the grammar lacks an UnknownFeatureError.
Shader read_spirv(Words words, const ReadOptions& options = {});

}  // namespace sheen
