// spirv-opt's flags (docs/spirv-opt.md), for sheen-spirv-opt and for sheen/optimizer.hpp.
#pragma once

#include <span>

#include "sheen/compile.h"
#include "spirv_tools/leniency.h"
#include "system/target_env.h"

namespace sheen {
class Shader;
}

namespace sheen::spirv_opt {

struct Recipe;

// What one flag does to the module: `edit`, then `passes`, then `level`.
struct Step {
  std::string_view flag;
  std::string_view passes;  // Sheen's, between spaces
  void (*edit)(Shader& shader, const Recipe& recipe, std::string_view value) = nullptr;
  Level level = Level::Off;
  std::string value;  // what followed the flag's "="
};

struct Recipe {
  std::vector<Step> steps;
  TargetEnv env{"spv1.6", 6};
  LayoutRules layout;
  Leniency leniency;
  bool strip_debug = false;
  bool preserve_bindings = false;
  bool preserve_interface = false;
  bool skip_validation = false;
  bool validate = false;
  bool validate_after_all = false;
  bool print_all = false;
  bool time_report = false;

  bool needs_plugin() const { return validate || validate_after_all || print_all; }
};

// Each flag is one word, such as "--target-env=vulkan1.3". Throws a CompileError for one that Sheen cannot honour.
Recipe parse_flags(std::span<const std::string> flags);
// A line for each flag that parse_flags accepts.
std::string describe_flags();

// `module` is aligned to words, and `path` names it in messages.
Result run(const Recipe& recipe, std::string_view path, std::string_view module);

}  // namespace sheen::spirv_opt
