// SPIR-V cannot hold a lowered shader, so the words that a device is given may be .sir text, padded with newlines.
#pragma once

#include "ir/text/text.h"
#include "ir/walk.h"
#include "spirv/bytes.h"
#include "spirv/reader.h"

namespace sheen::run {

inline bool holds_text(Words words) { return bytes_in(words).starts_with("sir "); }

// With its operands up to date.
inline Shader read_module(Words words) {
  Shader shader = holds_text(words) ? parse_sir(bytes_in(words)) : read_spirv(words);
  resolve_all_operands(shader);
  return shader;
}

}  // namespace sheen::run
