// Runs Sheen's own GLSL front end on text.
#pragma once

#include "glsl/front_end.h"
#include "support/format.h"
#include "support/source_text.h"

namespace sheen::glsl {

struct TestSource {
  std::string text;
  GlslOptions options{.stage = "frag", .front_end = FrontEnd::Sheen};
  GlslExtras extras;
  std::string target = "vulkan1.3";
  std::string path = "test.glsl";

  template <class Step>
  auto through(Step step) const {
    SourceFiles files(path, clean_text(text), options.include_folders);
    return step(Settings{files, std::nullopt, find_target_env(target), options, extras});
  }
  Outcome<Shader> compiled() const { return through(compile); }
  Outcome<std::string> preprocessed() const { return through(preprocess); }
};

// "LINE:COLUMN MESSAGE" for each.
inline std::vector<std::string> summaries_of(const std::vector<Diagnostic>& diagnostics) {
  std::vector<std::string> lines;
  for (const Diagnostic& each : diagnostics)
    lines.push_back(formatted("{}:{} {}", each.line, each.column, each.message));
  return lines;
}

inline std::string times(size_t count, std::string_view text) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

}  // namespace sheen::glsl
