// #version, #extension and #pragma. Each takes the tokens after the directive's keyword, which end with an End.
#pragma once

#include <optional>
#include <span>

#include "glsl/extensions.h"
#include "glsl/messages.h"
#include "glsl/settings.h"
#include "glsl/token.h"

namespace sheen::glsl {

struct DialectDirectives {
  Dialect& dialect;
  const Names& names;
  Messages& messages;
  std::optional<Stage>& named_stage;  // by `#pragma shader_stage(...)`
  bool ignores_named_stage;
  bool compiles;  // a bad name for a stage does not spoil preprocessed text

  Version read_version(std::span<const Token> words);
  void set_version(Version version, Place place);
  void extension(std::span<const Token> words, Location from);
  void pragma(std::span<const Token> words);
};

}  // namespace sheen::glsl
