// spirv-opt's flags (docs/guide/drop-ins.md), for sheen-spirv-opt and for sheen/optimizer.hpp.
#pragma once

#include <span>

#include "external/spirv_tools/leniency.h"
#include "ir/target_env.h"
#include "sheen/compile.h"
#include "support/help.h"

namespace sheen {
class Shader;
}

namespace sheen::spirv_opt {

// What a flag removes after its passes.
struct Removal {
  bool unused = false;           // the declarations that no code needs, but for outputs and what is preserved
  bool from_interfaces = false;  // what each entry point never names
};

// What one flag does to the module: `passes`, then `level`, then `removes`.
struct Step {
  std::string_view flag;
  std::string_view passes;  // Sheen's, between spaces
  // In place of `passes`, for a pass whose arguments come from the flag's value.
  std::string (*pass_for)(const Shader& shader, std::string_view value) = nullptr;
  Level level = Level::Off;
  Removal removes;
  std::string value;  // what followed the flag's "="
};

// The values of a flag that removes what is unused, for the arguments that only spirv-opt's library has.
inline constexpr std::string_view preserves_interface = "preserve-interface";
inline constexpr std::string_view removes_outputs = "remove-outputs";

struct Recipe {
  std::vector<Step> steps;
  TargetEnv env{"spv1.6", 6};
  LayoutRules layout;
  Leniency leniency;
  bool strip_debug = false;
  bool canonical_ids = false;
  bool preserve_bindings = false;
  bool preserve_interface = false;
  bool preserve_spec_constants = false;
  bool skip_validation = false;
  bool validate = false;
  bool validate_after_all = false;
  bool print_all = false;
  bool time_report = false;
};

// Each flag is one word, such as "--target-env=vulkan1.3". Throws a CompileError for one that Sheen cannot honour.
Recipe parse_flags(std::span<const std::string> flags);
// That of sheen-spirv-opt.
Help help();

// `path` names the module in messages.
Result run(const Recipe& recipe, std::string_view path, std::string_view module);

}  // namespace sheen::spirv_opt
