#pragma once

#include "glsl/front_end.h"

namespace sheen::testing {

// A source with what either front end needs to compile it.
class GlslJob {
 public:
  GlslJob(const std::string& source, const std::string& stage, const std::string& target)
      : files_("test", source + "\n", {}), options_{.stage = stage}, target_(find_target_env(target)) {}

  glsl::Settings settings() { return {.files = files_, .target = target_, .options = options_, .extras = extras_}; }

 private:
  glsl::SourceFiles files_;
  GlslOptions options_;
  GlslExtras extras_;
  TargetEnv target_;
};

inline std::string messages_of(const glsl::Outcome<Shader>& outcome) {
  std::string text;
  for (const Diagnostic& diagnostic : outcome.diagnostics) text += to_string(diagnostic);
  return text;
}

}  // namespace sheen::testing
