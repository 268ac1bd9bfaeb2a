#include "glsl/translate.h"

#include "glsl/check/unit.h"
#include "glsl/emit/debug_info.h"

namespace sheen::glsl {

std::optional<Shader> translate(const Compilation& compilation, const syntax::Unit& unit) {
  Checker checker(compilation, unit);
  check_translation_unit(checker);
  if (compilation.messages.failed()) return std::nullopt;
  Shader shader;
  Emitter emitter(checker, shader);
  std::optional<DebugInfo> debug;
  if (compilation.debug_level != DebugLevel::None) emitter.debug = &debug.emplace(emitter);
  emit_translation_unit(emitter);
  if (debug) debug->finish();
  return shader;
}

}  // namespace sheen::glsl
