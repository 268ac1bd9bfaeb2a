#include "compat/common/glslang_optimiser.h"

#include "api/session/with_extras.h"
#include "support/failure.h"

namespace sheen {

std::optional<KeptDeclarations> kept_by_glslang(const Options& options) {
  return options.level == Level::Off ? std::nullopt : std::optional(KeptDeclarations{.outputs = true});
}

std::string finish_as_glslang(std::string module, Options options, std::vector<Diagnostic>& warnings) {
  if (leaves_module_alone(options)) return module;
  options.glsl = {};
  std::string trace;
  return output_or_throw(compile_with_extras("", module, options, {}, kept_by_glslang(options)), warnings, trace);
}

}  // namespace sheen
