// Sheen's GLSL front end: from source text straight to IR, by way of preprocess/, parse/, check/ and emit/.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "glsl/settings.h"
#include "ir/shader.h"

namespace sheen::glsl {

// With neither a product nor a hand-over, the last diagnostic is an error. Those without a file are about the main one.
template <class Product>
struct Outcome {
  std::optional<Product> product;
  std::vector<Diagnostic> diagnostics;
  bool is_handed_over = false;  // to glslang; with FrontEnd::Sheen that is an error instead
};

// Both throw a CompileError for bad options.
Outcome<Shader> compile(const Settings& settings);
Outcome<std::string> preprocess(const Settings& settings);

}  // namespace sheen::glsl
