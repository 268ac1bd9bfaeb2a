#pragma once

#include <string_view>
#include <vector>

#include "sheen/diagnostic.h"

namespace sheen {

// The messages in glslang's log, up to and including the first error. Later ones mostly follow from that one.
std::vector<Diagnostic> parse_glslang_log(std::string_view log);

}  // namespace sheen
