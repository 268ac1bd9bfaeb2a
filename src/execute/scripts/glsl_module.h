#pragma once

#include "external/glsl_source.h"
#include "spirv/bytes.h"

namespace sheen {

// The unoptimised module that either front end makes of `text`. Throws a CompileError.
inline std::string compile_glsl(std::string_view path, std::string_view text, const TargetEnv& env,
                                const GlslOptions& options, std::vector<Diagnostic>& warnings) {
  std::variant<Shader, std::string> product = GlslSource(path, text, env, options).compile(warnings);
  Shader* const shader = std::get_if<Shader>(&product);
  return shader ? module_of(*shader) : std::get<std::string>(std::move(product));
}

}  // namespace sheen
