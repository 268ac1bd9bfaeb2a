#pragma once

#include "glsl/stage.h"
#include "system/plugin_abi.h"
#include "system/target_env.h"

namespace sheen::abi {

struct Include {
  const char* name;
  const char* includer;
  size_t depth;
  bool beside_includer;  // otherwise in the include folders
};

// Both last until the compilation ends.
struct SourceFile {
  const char* path;  // null if there is no such file
  Bytes text;
};

struct GlslRequest {
  SourceFile source;
  const char* preamble;
  Stage stage;
  TargetEnv env;
  bool debug_info;
  void* context;
  void (*include)(void* context, const Include* include, SourceFile* found) noexcept;
};

extern "C" [[gnu::visibility("default")]] Function<GlslRequest> sheen_compile_glsl;

}  // namespace sheen::abi
