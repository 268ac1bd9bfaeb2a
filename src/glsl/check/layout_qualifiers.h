// The words of layout(...).
#pragma once

#include "glsl/check/written_qualifiers.h"

namespace sheen::glsl {

// A later item replaces an earlier one of the same name.
void read_layout_item(Checker& checker, const syntax::NamedValue& item, WrittenQualifiers& written);

struct FormatFacts {
  char name[16];
  Base base;  // of the images that may have it
  bool in_es = false;
};
const FormatFacts& facts_of(spv::ImageFormat format);

}  // namespace sheen::glsl
