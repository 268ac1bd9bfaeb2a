#include "glsl/translate.h"

#include "glsl/check/unit.h"
#include "glsl/emit/emitter.h"

namespace sheen::glsl {

std::optional<Shader> translate(const Compilation& compilation, const syntax::Unit& unit) {
  Checker checker(compilation, unit);
  check_translation_unit(checker);
  if (compilation.messages.failed()) return std::nullopt;
  Shader shader;
  Emitter emitter(checker, shader);
  emit_translation_unit(emitter);
  return shader;
}

}  // namespace sheen::glsl
