#pragma once

#include "ir/grammar.h"
#include "ir/inst.h"

namespace sheen {

// How many channels the format of an image type has; 4 if it is unknown. Formats are named after their channels, as in
// R32f, Rg8, R11fG11fB10f and Rgb10A2.
inline uint32_t channel_count(const Inst& image_type) {
  const Enumerant* format = find_enumerant(OperandKind::ImageFormat, image_type.literal(5));
  const std::string_view name = format != nullptr ? enumerant_name(*format) : "";
  if (!name.starts_with('R') || name.starts_with("Rgb")) return 4;
  if (name.starts_with("Rg")) return 2;
  return name.starts_with("R11") ? 3 : 1;
}

}  // namespace sheen
